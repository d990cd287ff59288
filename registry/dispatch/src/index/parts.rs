//! The entries of lists: each texture with its patches, each animation and each switch.

use std::collections::{HashMap, HashSet};

use lumpkit_core::{Name, Reference, ReferenceKind, Relation, Scope, paths};

use super::{Index, Site};
use crate::Entry;

/// A picture, by the kind that it is asked for as and its name in lower case.
pub(crate) type Picture = (ReferenceKind, Name);

/// One [part](Reference::part) of a list.
pub(crate) struct Part<'i> {
    /// Its references, of which there are none if the engine has it built in.
    pub(crate) sites: Vec<Site<'i>>,
    /// The pictures that it uses, with every frame of an animation.
    pub(crate) members: Vec<Picture>,
    pub(crate) is_animation: bool,
}

pub(crate) struct Parts<'i> {
    index: &'i Index<'i>,
    pub(crate) all: Vec<Part<'i>>,
    /// By the number of its site, the part that each definition begins.
    by_definition: HashMap<usize, usize>,
    /// By a member's name, the parts that define nothing, and so only tie pictures together.
    ties: HashMap<Name, Vec<(ReferenceKind, usize)>>,
}

impl<'i> Part<'i> {
    fn new<'r>(
        index: &Index<'_>,
        references: impl Iterator<Item = &'r Reference>,
        sites: Vec<Site<'i>>,
    ) -> Self {
        let mut part = Self { sites, members: Vec::new(), is_animation: false };
        for used in references.filter(|it| it.kind.is_picture() && !it.relation.is_definition()) {
            let frames = index.frames_of(used).iter().map(|frame| Name::from(frame.name));
            let names = [used.name.clone()].into_iter().chain(frames);
            part.members.extend(names.map(|name| (used.kind, paths::fold(&name))));
            part.is_animation |=
                matches!(used.relation, Relation::AnimatesTo(_) | Relation::AnimatesCount(_));
        }
        part
    }

    pub(crate) fn definition(&self) -> Option<Site<'i>> {
        self.sites.first().copied().filter(|site| site.reference().relation.is_definition())
    }

    /// Its lump, and its number there.
    pub(crate) fn place(&self) -> Option<(Entry<'i>, usize)> {
        let site = self.sites.first()?;
        site.entry().zip(site.reference().part)
    }
}

impl<'i> Parts<'i> {
    /// What engines have built in is always among them, for some engines read no list.
    pub(crate) fn of(index: &'i Index<'i>) -> Self {
        let listed =
            index.sites().filter(|it| it.reference().part.is_some() && it.entry().is_some());
        let key = |site: &Site<'_>| (site.source_number(), site.reference().part);
        let mut all = Vec::new();
        for sites in Vec::from_iter(listed).chunk_by(|one, next| key(one) == key(next)) {
            all.push(Part::new(index, sites.iter().map(|site| site.reference()), sites.into()));
        }
        for format in index.view.stack.dispatcher.registry().handlers() {
            let built_in = format.format().built_in_references(&Scope::default().context());
            for references in built_in.chunk_by(|one, next| one.part == next.part) {
                all.push(Part::new(index, references.iter(), Vec::new()));
            }
        }
        let (mut by_definition, mut ties) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (number, part) in all.iter().enumerate() {
            match part.definition() {
                Some(site) => _ = by_definition.insert(site.number(), number),
                None => part.members.iter().cloned().for_each(|(kind, name)| {
                    ties.entry(name).or_default().push((kind, number));
                }),
            }
        }
        Self { index, all, by_definition, ties }
    }

    /// The place in `all` of the part that a definition begins.
    pub(crate) fn defined_by(&self, site: Site<'_>) -> Option<usize> {
        self.by_definition.get(&site.number()).copied()
    }

    /// The places in `all` of the animations and switches that a picture is in.
    pub(crate) fn tied_to(&self, (kind, name): &Picture) -> impl Iterator<Item = usize> {
        let ties = self.ties.get(name).into_iter().flatten();
        ties.filter(|(own, _)| self.index.fit(*own, *kind) == Some(true)).map(|&(_, part)| part)
    }

    /// The numbers of a list's definitions that no base has, but for those that stand inside one
    /// of the base's animations.
    pub(crate) fn new_in(&self, list: Entry<'_>) -> HashSet<usize> {
        let is_bases = |(kind, name): &Picture| {
            self.index.definitions_of(*kind, name).any(|site| !site.is_own())
        };
        let is_in_base_animation = |picture: &Picture| {
            let mut animations = self.tied_to(picture).map(|it| &self.all[it]);
            animations.any(|it| it.is_animation && it.members.first().is_some_and(is_bases))
        };
        let new = |part: &Part<'_>| {
            let ((entry, number), site) = part.place().zip(part.definition())?;
            let picture = (site.reference().kind, paths::fold(&site.reference().name));
            let is_in_list = site.is_own()
                && entry.index() == list.index()
                && entry.document().label() == list.document().label();
            (is_in_list && !is_bases(&picture) && !is_in_base_animation(&picture)).then_some(number)
        };
        self.all.iter().filter_map(new).collect()
    }
}
