use std::{fmt, io::Cursor};

use crate::{Capabilities, Container, Data, Name, Outline, Properties, Result, WriteOptions};

/// One entry of an archive.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Lump {
    /// Its name, which need not be unique.
    pub name: Name,
    /// Its content.
    pub data: Data,
    /// What its container needs to write it back as it was found.
    pub properties: Properties,
}

impl Lump {
    /// A lump that its container stores in the usual way.
    pub fn new(name: impl Into<Name>, data: impl Into<Data>) -> Self {
        Self { name: name.into(), data: data.into(), properties: Properties::default() }
    }

    /// A lump with no content, such as a marker.
    pub fn empty(name: impl Into<Name>) -> Self {
        Self::new(name, Data::default())
    }
}

/// An ordered list of lumps, and the container that stores them.
#[derive(Clone)]
#[non_exhaustive]
pub struct Archive {
    /// The lumps, in directory order. Edit them freely.
    pub lumps: Vec<Lump>,
    /// What the container needs to write the archive back as it was found.
    pub properties: Properties,
    container: &'static dyn Container,
}

impl Archive {
    /// An archive with no lumps.
    pub fn new(container: &'static dyn Container) -> Self {
        Self::with_lumps(container, Vec::new())
    }

    /// An archive of these lumps.
    pub fn with_lumps(container: &'static dyn Container, lumps: Vec<Lump>) -> Self {
        Self { lumps, properties: Properties::default(), container }
    }

    /// The container it is written as.
    pub fn container(&self) -> &'static dyn Container {
        self.container
    }

    /// What its container can hold.
    pub fn capabilities(&self) -> Capabilities {
        self.container.capabilities()
    }

    /// Finds the namespaces and maps. The result describes the lumps as they are now.
    pub fn outline(&self) -> Outline {
        self.container.outline(&self.lumps)
    }

    /// The size of all its lumps together, unpacked.
    pub fn size(&self) -> u64 {
        self.lumps.iter().fold(0, |sum, lump| sum.saturating_add(lump.data.len()))
    }

    /// Writes the archive to memory.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Cursor::new(Vec::new());
        self.container.write(self, &mut out, &WriteOptions::default())?;
        Ok(out.into_inner())
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Archive")
            .field("container", &self.container.info().id)
            .field("properties", &self.properties)
            .field("lumps", &self.lumps)
            .finish()
    }
}
