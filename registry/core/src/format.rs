use crate::{
    Context, Data, Error, Finding, FormatOption, MapFormat, Name, Namespace, Place, Reference,
    Result, Role, ShortName,
    load::{Family, LumpGroup},
};

/// A kind of lump that can be recognised.
///
/// Alone, it gives lumps a name and a file extension. [`Codec`](crate::Codec) and
/// [`Container`](crate::Container) build on it.
pub trait Format: Send + Sync + 'static {
    /// Its id and other fixed facts.
    fn info(&self) -> FormatInfo;

    /// Says whether a lump is of this format. It runs for every lump, so keep it cheap.
    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim>;

    /// The namespace whose folder takes a lump that no markers place. Override it where that
    /// depends on the lump: an Ogg file may be a sound or music.
    fn default_namespace_of(&self, lump: &Candidate<'_>) -> Namespace {
        #[expect(deprecated, reason = "a format may still override the older name")]
        self.home_of(lump)
    }

    /// The older name of [`default_namespace_of`](Self::default_namespace_of).
    #[deprecated = "use `default_namespace_of`"]
    fn home_of(&self, _lump: &Candidate<'_>) -> Namespace {
        self.info().default_namespace()
    }

    /// A few words that a gallery puts under a lump. For a picture, its size and offsets.
    fn caption(&self, lump: &Data) -> Option<String> {
        let PictureHeader { width, height, offsets } = self.picture_header(lump)?;
        let offsets = offsets.map(|(left, top)| format!(", offset {left},{top}"));
        Some(format!("{width}×{height}{}", offsets.unwrap_or_default()))
    }

    /// The size and offsets of a picture, without decoding it.
    fn picture_header(&self, _lump: &Data) -> Option<PictureHeader> {
        None
    }

    /// What is wrong with a lump of a format that has no codec. `None` means that it cannot tell.
    fn inspect(
        &self,
        _name: ShortName,
        _bytes: &[u8],
        _context: &Context<'_>,
    ) -> Option<Vec<Finding>> {
        None
    }

    /// Whether these engines read its lump of this name.
    fn is_read_by(&self, _name: ShortName, family: Family) -> bool {
        family == Family::ZDoom || !self.info().is_text
    }

    /// Whether engines read every lump of this format and name, and not only the last.
    fn is_cumulative(&self, _name: ShortName) -> bool {
        false
    }

    /// Its lumps that engines read by name as they start, and that say something about others.
    /// Their [references](Self::references) decide where those must be.
    fn groups(&self) -> &'static [LumpGroup] {
        &[]
    }

    /// The names that a lump defines and uses, in its own order. For a file that is included,
    /// `name` is that of the global lump which includes it. For a text that a script only
    /// mentions, it is empty.
    ///
    /// `check` reports each finding with a code that this [tells](Context::tell) the context.
    fn references(
        &self,
        _name: ShortName,
        _lump: &Data,
        _context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        Ok(Vec::new())
    }

    /// Those that engines have built in, for when no lump of this format is loaded.
    fn built_in_references(&self, _context: &Context<'_>) -> Vec<Reference> {
        Vec::new()
    }

    /// Bytes that are equal for two lumps that differ only in how they are packed, if the format
    /// can be packed in several ways.
    fn unpacked_form(&self, _lump: &[u8], _context: &Context<'_>) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// The lump packed more tightly, if there is a way that plays the same. Every lump of an
    /// archive is asked before any is changed, and every answer is used.
    fn shrink(&self, _lump: &[u8], _context: &Context<'_>) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// A picture with other offsets and the same pixels, if the format has offsets.
    fn with_offsets(&self, _lump: &[u8], _offsets: (i32, i32)) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// A list with only those of its [parts](Reference::part) that `is_kept` passes.
    fn retain_parts(
        &self,
        _name: ShortName,
        _lump: &[u8],
        _is_kept: &dyn Fn(usize) -> bool,
        _context: &Context<'_>,
    ) -> Result<Vec<u8>> {
        Err(Error::unsupported(format_args!("the format `{}` has no parts", self.info().id)))
    }
}

/// What the start of a picture says about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PictureHeader {
    /// Its width in pixels.
    pub width: i32,
    /// Its height in pixels.
    pub height: i32,
    /// How far left of a thing's position it begins, and how far above, if it says.
    pub offsets: Option<(i32, i32)>,
}

/// The fixed facts about a [`Format`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct FormatInfo {
    /// The unique name used by options, listings and manifests.
    pub id: &'static str,
    /// A few words for people.
    pub description: &'static str,
    /// The file extension of the lump's own bytes.
    pub extension: &'static str,
    /// The older name of [`default_namespace`](Self::default_namespace).
    #[deprecated = "use `default_namespace` and `with_default_namespace`"]
    pub home: Namespace,
    /// Another namespace that engines may ask for such a lump in, when nothing says which: a
    /// picture may be a patch, and a recording a song.
    pub second_namespace: Option<Namespace>,
    /// When it is encoded while an archive is being packed.
    pub stage: Stage,
    /// Whether the lump's own bytes are what people edit, so that `extract` writes them as they
    /// are.
    pub is_text: bool,
    /// The options that it reads. Users are told of any other that they give.
    pub options: &'static [FormatOption],
    /// The keys of the [`Properties`](crate::Properties) that it keeps in a manifest. Users are
    /// told of any other that has no effect.
    pub keys: &'static [&'static str],
}

/// The order of encoding, for formats that depend on other lumps.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// Other codecs look it up, as pictures do the palette.
    Provides,
    /// It may [amend](crate::Context::amend) another lump, so it runs alone and in order.
    Amends,
    /// Everything else, in parallel.
    Ordinary,
}

#[expect(deprecated, reason = "programs may read and write `home`, so it holds the value")]
impl FormatInfo {
    /// A binary format with the extension `lmp`.
    pub const fn new(id: &'static str, description: &'static str) -> Self {
        let (home, stage) = (Namespace::Global, Stage::Ordinary);
        Self {
            id,
            description,
            extension: "lmp",
            home,
            second_namespace: None,
            stage,
            is_text: false,
            options: &[],
            keys: &[],
        }
    }

    /// Sets [`extension`](Self::extension).
    #[must_use]
    pub const fn with_extension(self, extension: &'static str) -> Self {
        Self { extension, ..self }
    }

    /// The namespace whose folder takes such a lump when no markers place it.
    pub const fn default_namespace(&self) -> Namespace {
        self.home
    }

    /// Sets the [`default_namespace`](Self::default_namespace).
    #[must_use]
    pub const fn with_default_namespace(self, namespace: Namespace) -> Self {
        Self { home: namespace, ..self }
    }

    /// The older name of [`with_default_namespace`](Self::with_default_namespace).
    #[deprecated = "use `with_default_namespace`"]
    #[must_use]
    pub const fn with_home(self, home: Namespace) -> Self {
        self.with_default_namespace(home)
    }

    /// Sets [`second_namespace`](Self::second_namespace).
    #[must_use]
    pub const fn with_second_namespace(self, namespace: Namespace) -> Self {
        Self { second_namespace: Some(namespace), ..self }
    }

    /// Sets [`options`](Self::options).
    #[must_use]
    pub const fn with_options(self, options: &'static [FormatOption]) -> Self {
        Self { options, ..self }
    }

    /// Sets [`keys`](Self::keys).
    #[must_use]
    pub const fn with_keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    /// Sets [`stage`](Self::stage).
    #[must_use]
    pub const fn with_stage(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    /// Marks it as text, with the extension `txt`.
    #[must_use]
    pub const fn text(self) -> Self {
        Self { is_text: true, extension: "txt", ..self }
    }
}

/// What detection may know about a lump or a loose file.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// The name that an engine looks it up by: `TERRAIN` for `terrain.txt`.
    pub name: ShortName,
    /// Its path, if it is a file or a PK3 entry.
    pub path: Option<&'a Name>,
    /// Its namespace.
    pub namespace: Namespace,
    /// What it is there for.
    pub role: Role,
    /// The format of the map that it is part of.
    pub map: Option<MapFormat>,
    /// Whether it is a file in no archive, whose name may be anything.
    pub is_loose: bool,
    /// Its size in bytes.
    pub len: u64,
    /// Its first [`HEAD_LEN`](Self::HEAD_LEN) bytes.
    pub head: &'a [u8],
}

impl<'a> Candidate<'a> {
    /// How much of a lump detection reads.
    pub const HEAD_LEN: usize = 1088;

    /// A lump in this place, of `len` bytes that begin with `bytes`.
    pub fn new(place: Place, len: u64, bytes: &'a [u8]) -> Self {
        let Place { name, namespace, role, .. } = place;
        let head = &bytes[..bytes.len().min(Self::HEAD_LEN)];
        Self { name, path: None, namespace, role, map: None, is_loose: false, len, head }
    }

    /// A file, named and placed by PK3 folder convention.
    pub fn at_path(path: &'a Name, len: u64, bytes: &'a [u8]) -> Self {
        let place = Place::new(ShortName::of_path(path), Namespace::of_path(path), Role::Content);
        Self { path: Some(path), ..Self::new(place, len, bytes) }
    }

    /// Whether it has this upper-case name, where an engine would look for it.
    pub fn is_named(&self, name: &str) -> bool {
        self.name == name && self.map.is_none() && self.namespace.in_wad() == Namespace::Global
    }

    /// Whether it is a file or PK3 entry with this extension, in any letter case.
    pub fn has_extension(&self, extension: &str) -> bool {
        let found = self.path.and_then(Name::extension);
        found.is_some_and(|found| found.eq_ignore_ascii_case(extension.as_bytes()))
    }
}

/// The strength of the evidence for a [`Claim`], weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Confidence {
    /// Better than nothing, as "text" is.
    Fallback,
    /// The size or first bytes are plausible.
    Shape,
    /// The name or namespace says so.
    Named,
    /// It begins with the format's signature.
    Signature,
    /// Its place in the archive leaves no choice.
    Certain,
}

/// A format's case for a lump.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// How strong the evidence is.
    pub confidence: Confidence,
    /// The evidence, for `list --explain`.
    pub reason: &'static str,
}

impl Confidence {
    /// A claim of this strength, if `holds`.
    pub fn when(self, holds: bool, reason: &'static str) -> Option<Claim> {
        holds.then_some(Claim { confidence: self, reason })
    }
}
