use std::{cmp::Reverse, fmt, path::Path};

use indexmap::IndexMap;

use crate::{
    AnyCodec, Candidate, Claim, Codec, Container, Conversion, Data, Error, Format, FormatInfo,
    Place, Result,
};

/// The formats that a program knows. Nothing is in it until it is registered.
#[derive(Debug, Default)]
pub struct Registry {
    /// Sorted by id, so that nothing can depend on the order of registration.
    handlers: IndexMap<&'static str, Handler>,
    /// Sorted by their two ids.
    conversions: IndexMap<(&'static str, &'static str), Conversion>,
}

/// A registered format.
pub struct Handler {
    info: FormatInfo,
    kind: Kind,
}

enum Kind {
    Container(&'static dyn Container),
    Codec(Box<dyn AnyCodec>),
    Opaque(Box<dyn Format>),
}

impl Registry {
    /// Adds a kind of archive. An id that is taken is an error.
    pub fn register_container(&mut self, container: &'static dyn Container) -> Result<()> {
        self.register(container.info(), Kind::Container(container))
    }

    /// Adds a format that decodes. An id that is taken is an error.
    pub fn register_codec(&mut self, codec: impl Codec) -> Result<()> {
        self.register(codec.info(), Kind::Codec(Box::new(codec)))
    }

    /// Adds a format that is recognised and carried as bytes. An id that is taken is an error.
    pub fn register_opaque(&mut self, format: impl Format) -> Result<()> {
        self.register(format.info(), Kind::Opaque(Box::new(format)))
    }

    /// Adds a conversion. A second one between the same two formats is an error.
    pub fn register_conversion(&mut self, conversion: Conversion) -> Result<()> {
        let Conversion { from, to, .. } = conversion;
        if self.conversions.contains_key(&(from, to)) {
            return Err(Error::invalid(format_args!("`{from}` already converts to `{to}`")));
        }
        self.conversions.insert_sorted((from, to), conversion);
        Ok(())
    }

    /// Every conversion, by its ids.
    pub fn conversions(&self) -> impl Iterator<Item = &Conversion> {
        self.conversions.values()
    }

    /// The conversion between the formats with these ids.
    pub fn conversion(&self, from: &str, to: &str) -> Option<&Conversion> {
        self.conversions().find(|it| (it.from, it.to) == (from, to))
    }

    fn register(&mut self, info: FormatInfo, kind: Kind) -> Result<()> {
        if self.handlers.contains_key(info.id) {
            return Err(Error::invalid(format_args!("the format id `{}` is taken", info.id)));
        }
        self.handlers.insert_sorted(info.id, Handler { info, kind });
        Ok(())
    }

    /// Every format, by id.
    pub fn handlers(&self) -> impl Iterator<Item = &Handler> {
        self.handlers.values()
    }

    /// The format with this id, in any letter case.
    pub fn get(&self, id: &str) -> Result<&Handler> {
        self.handlers().find(|handler| handler.info.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
            Error::invalid(format_args!("no format has the id `{id}`"))
                .suggest("{command formats} lists them")
        })
    }

    /// The format with the strongest claim to a lump. A tie goes to the first id in the alphabet.
    pub fn detect(&self, lump: &Candidate<'_>) -> Option<&Handler> {
        self.strongest(|handler| handler.format().detect(lump))
    }

    /// [`detect`](Self::detect) for several lumps. Asking one format about all of them, and then
    /// the next, is much quicker than the other way round.
    pub fn detect_each(&self, lumps: &[Candidate<'_>]) -> Vec<Option<&Handler>> {
        let mut best = vec![(None, None); lumps.len()];
        for handler in self.handlers() {
            let format = handler.format();
            for (lump, (strongest, winner)) in lumps.iter().zip(&mut best) {
                let confidence = format.detect(lump).map(|claim| claim.confidence);
                if confidence > *strongest {
                    (*strongest, *winner) = (confidence, Some(handler));
                }
            }
        }
        best.into_iter().map(|(_, winner)| winner).collect()
    }

    /// Every claim to a lump, the winner first.
    pub fn explain(&self, lump: &Candidate<'_>) -> Vec<(&Handler, Claim)> {
        let claim_of = |handler| Some((handler, Handler::format(handler).detect(lump)?));
        let mut claims: Vec<_> = self.handlers().filter_map(claim_of).collect();
        claims.sort_by_key(|(_, claim)| Reverse(claim.confidence));
        claims
    }

    /// The codec with the strongest claim to a file as its editable form.
    pub fn adopter(&self, file: &Candidate<'_>) -> Option<&Handler> {
        self.strongest(|handler| handler.codec()?.adopt_file(file))
    }

    /// The container that holds this data, going by content alone.
    pub fn container_of(&self, data: &Data) -> Result<Option<&'static dyn Container>> {
        let head = data.head(Candidate::HEAD_LEN)?;
        let candidate = Candidate::new(Place::default(), data.len(), &head);
        if let Some(handler) = self.strongest(|handler| handler.container()?.detect(&candidate)) {
            return Ok(handler.container());
        }
        for container in self.containers() {
            if container.is_embedded_in(data)? {
                return Ok(Some(container));
            }
        }
        Ok(None)
    }

    /// The container that a file of this name should be written as.
    pub fn container_for(&self, path: &Path) -> Result<&'static dyn Container> {
        let extension = path.extension().unwrap_or_default();
        let takes_it = |container: &&dyn Container| {
            container.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        self.containers().find(takes_it).ok_or_else(|| {
            let known: Vec<_> =
                self.containers().flat_map(Container::extensions).copied().collect();
            Error::invalid("the name does not say what kind of archive to write")
                .advise(format_args!("end it in one of .{}", known.join(", .")))
                .within(path.display())
        })
    }

    /// Every container, by id.
    pub fn containers(&self) -> impl Iterator<Item = &'static dyn Container> {
        self.handlers().filter_map(Handler::container)
    }

    fn strongest(&self, ask: impl Fn(&Handler) -> Option<Claim>) -> Option<&Handler> {
        let claims = self.handlers().filter_map(|handler| Some((handler, ask(handler)?)));
        claims.min_by_key(|(_, claim)| Reverse(claim.confidence)).map(|(handler, _)| handler)
    }
}

impl Handler {
    /// The format's fixed facts.
    pub fn info(&self) -> &FormatInfo {
        &self.info
    }

    /// The format.
    pub fn format(&self) -> &dyn Format {
        match &self.kind {
            Kind::Container(container) => *container,
            Kind::Codec(codec) => &**codec,
            Kind::Opaque(format) => &**format,
        }
    }

    /// Its codec, if it decodes.
    pub fn codec(&self) -> Option<&dyn AnyCodec> {
        match &self.kind {
            Kind::Codec(codec) => Some(&**codec),
            _ => None,
        }
    }

    /// Its container, if it is a kind of archive.
    pub fn container(&self) -> Option<&'static dyn Container> {
        match self.kind {
            Kind::Container(container) => Some(container),
            _ => None,
        }
    }
}

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.info.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Confidence;

    #[derive(Clone, Copy)]
    struct Always(&'static str, Confidence);

    impl Format for Always {
        fn info(&self) -> FormatInfo {
            FormatInfo::new(self.0, "")
        }

        fn detect(&self, _: &Candidate<'_>) -> Option<Claim> {
            self.1.when(true, "always")
        }
    }

    #[test]
    fn detection_ignores_the_order_of_registration() {
        let mut formats = [
            Always("a", Confidence::Shape),
            Always("b", Confidence::Named),
            Always("c", Confidence::Named),
        ];
        for _ in 0..formats.len() {
            formats.rotate_left(1);
            let mut registry = Registry::default();
            formats.iter().for_each(|format| registry.register_opaque(*format).unwrap());
            let lump = Candidate::new(Place::default(), 0, b"");
            let ids: Vec<_> = registry.explain(&lump).iter().map(|(h, _)| h.info().id).collect();
            assert_eq!(ids, ["b", "c", "a"]);
            assert_eq!(registry.detect(&lump).unwrap().info().id, "b");
        }
    }

    #[test]
    fn an_id_cannot_be_taken_twice() {
        let mut registry = Registry::default();
        registry.register_opaque(Always("a", Confidence::Shape)).unwrap();
        assert!(registry.register_opaque(Always("a", Confidence::Named)).is_err());
    }
}
