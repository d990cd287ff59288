//! Follows what maps and mods use to every picture and definition that it takes.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use lumpkit_core::{
    Name, Namespace, Need, Reference, ReferenceKind, Relation, ShortName, load::LoadedLump, paths,
};

use super::Missing;
use crate::index::{Index, LineCache, Part, Parts, Picture, Site, Target, kind_of_lump, stock};

/// The kinds of picture that can be left out.
const KINDS: [ReferenceKind; 4] =
    [ReferenceKind::Texture, ReferenceKind::Flat, ReferenceKind::Surface, ReferenceKind::Patch];

pub(super) struct Wanted<'i> {
    index: &'i Index<'i>,
    parts: &'i Parts<'i>,
    /// Whether the resources are among their own users.
    pub(super) keeps_maps: bool,
    /// Each picture that is asked for, and the first site that cannot do without it.
    pictures: BTreeMap<Picture, Option<Site<'i>>>,
    to_follow: Vec<(Picture, Option<Site<'i>>)>,
    /// By position.
    lumps: HashSet<usize>,
    /// By their places among the parts.
    active: HashSet<usize>,
    /// The names that the resources' lists give as patches.
    patches: HashSet<Name>,
}

impl<'i> Wanted<'i> {
    /// The resources are the first input of the index, and the rest use them.
    pub(super) fn of(index: &'i Index<'i>, parts: &'i Parts<'i>, keeps_maps: bool) -> Self {
        let mut wanted = Self {
            index,
            parts,
            keeps_maps,
            pictures: BTreeMap::new(),
            to_follow: Vec::new(),
            lumps: HashSet::new(),
            active: HashSet::new(),
            patches: HashSet::new(),
        };
        for (number, part) in parts.all.iter().enumerate() {
            if wanted.is_resources_part(part) {
                let patches = part.members.iter().filter(|(kind, _)| *kind == ReferenceKind::Patch);
                wanted.patches.extend(patches.map(|(_, name)| name.clone()));
            }
            if wanted.must_stay(part) {
                wanted.activate(number);
            }
        }
        stock::surfaces_of_games().for_each(|(kind, name)| wanted.want(kind, &name.into(), None));
        wanted.want_what_is_used();
        while let Some((picture, user)) = wanted.to_follow.pop() {
            wanted.follow(&picture, user);
        }
        wanted
    }

    pub(super) fn is_resource(&self, lump: LoadedLump<'_>) -> bool {
        self.index.view.input_of(lump) == Some(0)
    }

    fn is_resources_part(&self, part: &Part<'_>) -> bool {
        part.sites.first().and_then(|site| site.lump()).is_some_and(|lump| self.is_resource(lump))
    }

    /// Whether a part is needed although no map may use it.
    fn must_stay(&self, part: &Part<'_>) -> bool {
        let Some(first) = part.sites.first() else {
            // Vanilla stops without the game's switches, and only a base could bring them back.
            return !part.is_animation && !self.index.knows_game();
        };
        let Reference { kind, relation, need, .. } = first.reference();
        match self.is_resources_part(part) {
            true if matches!(relation, Relation::Defines(_)) => !KINDS.contains(kind),
            true => relation.is_definition(),
            false => first.is_own() && (relation.is_definition() || *need != Need::Optional),
        }
    }

    fn want_what_is_used(&mut self) {
        let index = self.index;
        let names = self.resource_names();
        for site in index.sites().filter(|it| it.is_own() && it.reference().part.is_none()) {
            let is_in_map = site.entry().is_some_and(|entry| entry.map().is_some());
            if is_in_map && !self.keeps_maps && site.lump().is_some_and(|it| self.is_resource(it)) {
                continue;
            }
            match site.reference() {
                Reference { kind: ReferenceKind::Any, name, .. } => {
                    self.want_mentioned(name, &names)
                }
                Reference {
                    kind: ReferenceKind::File | ReferenceKind::Lump | ReferenceKind::Skin,
                    ..
                } => {
                    index.resolve(site).into_iter().for_each(|target| self.keep(target));
                }
                Reference { kind, name, .. } if kind.is_picture() => {
                    self.want(*kind, name, Some(site))
                }
                _ => {}
            }
        }
    }

    /// Every name and path that the resources have, in lower case.
    fn resource_names(&self) -> BTreeSet<Name> {
        let lumps = self.index.own_lumps().filter(|&lump| self.is_resource(lump));
        let lumps =
            lumps.flat_map(|it| [Some(it.visible().name.into()), it.visible().path.clone()]);
        let defined = self.parts.all.iter().filter_map(Part::definition);
        let defined = defined.map(|site| site.reference().name.clone());
        lumps.flatten().chain(defined).map(|name| paths::fold(&name)).collect()
    }

    /// A string in a script may mean any picture that it names or begins the name of.
    fn want_mentioned(&mut self, word: &Name, names: &BTreeSet<Name>) {
        let word = paths::fold(word);
        let prefix = word.as_bytes().strip_suffix(b"*").filter(|prefix| prefix.len() > 1);
        let is_meant =
            |name: &&Name| prefix.map_or(**name == word, |it| name.as_bytes().starts_with(it));
        for name in
            names.range(prefix.map_or_else(|| word.clone(), Name::from)..).take_while(is_meant)
        {
            KINDS.into_iter().for_each(|kind| self.want(kind, name, None));
        }
    }

    fn want(&mut self, kind: ReferenceKind, name: &Name, user: Option<Site<'i>>) {
        let picture = (kind, paths::fold(name));
        let needs_it = |site: &Site<'_>| {
            site.is_own()
                && (site.reference().need != Need::Optional || kind == ReferenceKind::Patch)
        };
        let needer = self.pictures.entry(picture).or_insert_with_key(|picture| {
            self.to_follow.push((picture.clone(), user));
            None
        });
        *needer = needer.or(user.filter(needs_it));
    }

    /// Engines differ in which picture of a name they take, so each of the right kind stays.
    fn follow(&mut self, picture @ (kind, name): &Picture, user: Option<Site<'i>>) {
        let (index, parts) = (self.index, self.parts);
        let fits = |own| index.fit(*kind, own) == Some(true);
        let lumps =
            index.loaded().named(ShortName::new(name)).filter(|_| name.as_bytes().len() <= 8);
        let lumps = lumps.filter(|&lump| kind_of_lump(lump).is_some_and(fits)).map(Target::Lump);
        let defined = index.definitions_of(*kind, name).filter(|it| fits(it.reference().kind));
        let taken = index.picture(*kind, name, user);
        lumps.chain(defined.map(Target::Definition)).chain(taken).for_each(|it| self.keep(it));
        parts.tied_to(picture).for_each(|number| self.activate(number));
    }

    fn keep(&mut self, target: Target<'i>) {
        // A flat on a wall is animated as a flat.
        match target {
            Target::Lump(lump) if self.lumps.insert(lump.position()) => {
                let kind = kind_of_lump(lump).filter(|kind| KINDS.contains(kind));
                kind.into_iter()
                    .for_each(|kind| self.want(kind, &lump.visible().name.into(), None));
            }
            Target::Lump(_) => {}
            Target::Definition(site) => {
                self.parts.defined_by(site).into_iter().for_each(|number| self.activate(number));
                self.want(site.reference().kind, &site.reference().name, None);
            }
        }
    }

    fn activate(&mut self, number: usize) {
        let part = &self.parts.all[number];
        if !self.active.insert(number) {
            return;
        }
        // An entry of PNAMES is no use, and only follows its patch.
        let is_use = |it: &&Site<'_>| {
            let Reference { kind, relation, .. } = it.reference();
            kind.is_picture() && !relation.is_definition() && part.sites.len() > 1
        };
        for &site in part.sites.iter().filter(is_use) {
            self.want(site.reference().kind, &site.reference().name, Some(site));
        }
        part.members.iter().for_each(|(kind, name)| self.want(*kind, name, None));
    }

    /// What a lump of the resources is, if it is a picture that can go.
    pub(super) fn unused_kind_of(&self, lump: LoadedLump<'_>) -> Option<ReferenceKind> {
        let visible = lump.visible();
        if self.lumps.contains(&lump.position()) {
            return None;
        }
        let own_name = visible.path.as_ref().map_or(visible.name, ShortName::of_path);
        if let Some(name) = stock::companion_of(visible.namespace, visible.path.as_ref(), own_name)
        {
            let is_gone = self.is_gone(&(ReferenceKind::Surface, paths::fold(&name.into())));
            return is_gone.then_some(ReferenceKind::Graphic);
        }
        match kind_of_lump(lump)? {
            // A WAD's patches are global lumps, and any of those may be the game's graphics.
            ReferenceKind::Graphic if visible.path.is_none() => {
                let is_patch = lump.place().namespace == Namespace::Patches
                    || self.patches.contains(&paths::fold(&visible.name.into()));
                let is_games = stock::asks_for(Namespace::Graphics, visible.name);
                (is_patch && !is_games).then_some(ReferenceKind::Patch)
            }
            kind => KINDS.contains(&kind).then_some(kind),
        }
    }

    /// Whether a part is the resources' and can go. An animation or a switch goes with any of its
    /// pictures, and otherwise stays for the game's own.
    pub(super) fn is_unused(&self, number: usize) -> bool {
        let part = &self.parts.all[number];
        let is_patch_name = matches!(part.members[..], [(ReferenceKind::Patch, _)]);
        let goes_unless_used = part.definition().is_some() || is_patch_name;
        self.is_resources_part(part)
            && !self.active.contains(&number)
            && (goes_unless_used || part.members.iter().any(|it| self.is_gone(it)))
    }

    /// Whether there was such a picture, and none is left.
    fn is_gone(&self, (kind, name): &Picture) -> bool {
        let fits = |own| self.index.fit(*kind, own) == Some(true);
        let lumps = self.index.loaded().named(ShortName::new(name));
        let lumps = lumps.filter(|&lump| kind_of_lump(lump).is_some_and(fits));
        let lumps = lumps.map(|it| self.is_resource(it) && self.unused_kind_of(it).is_some());
        let defined = self.index.definitions_of(*kind, name).filter(|it| fits(it.reference().kind));
        let defined =
            defined.map(|it| self.parts.defined_by(it).is_some_and(|it| self.is_unused(it)));
        let mut fates = lumps.chain(defined).peekable();
        fates.peek().is_some() && fates.all(|goes| goes)
    }

    pub(super) fn is_bases(&self, definition: &Reference) -> bool {
        self.index.definitions_of(definition.kind, &definition.name).any(|site| !site.is_own())
    }

    pub(super) fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.pictures.keys()
    }

    /// The references of the listed animations that are in use.
    pub(super) fn animations(&self) -> impl Iterator<Item = &Reference> {
        let active = self.active.iter().map(|&number| &self.parts.all[number]);
        active.filter(|part| part.is_animation).flat_map(|it| &it.sites).map(|it| it.reference())
    }

    pub(super) fn missing(&self) -> Vec<Missing> {
        let mut lines = LineCache::default();
        let missing = |((kind, name), needer): (&Picture, &Option<Site<'i>>)| {
            let site = needer.filter(|_| KINDS.contains(kind))?;
            let archive = site.entry()?.document().label();
            self.index.picture(*kind, name, Some(site)).is_none().then(|| Missing {
                kind: kind.as_str(),
                name: site.reference().name.to_string(),
                used_by: format!("{archive}: {}", lines.describe(site)),
            })
        };
        self.pictures.iter().filter_map(missing).collect()
    }
}
