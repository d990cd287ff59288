//! Decides what each use becomes, once the plan knows the new names.

use std::collections::{BTreeSet, HashSet, hash_map::Entry::Vacant};

use lumpkit_core::{
    Error, Name, Need, Reference, ReferenceKind, Relation, Result, load::LoadedLump, paths,
};

use super::{Plan, Unsure, spelling::NewName};
use crate::index::{Site, Target, four_letters, stock};

impl<'i> Plan<'i> {
    pub(super) fn rewrite_uses(&mut self) -> Result<()> {
        let old_names = self.old_names();
        for site in self.index.sites().filter(|site| site.is_own()) {
            let reference = site.reference();
            let new = match reference.kind {
                _ if reference.relation.is_definition() => {
                    self.definitions.get(&site.number()).map(|it| it.as_bytes().to_vec())
                }
                ReferenceKind::Any => {
                    self.rewrite_mention(site, &old_names)?;
                    continue;
                }
                ReferenceKind::SpriteSet => self.new_sprite(site)?.map(Vec::from),
                ReferenceKind::Skin => self.new_spelling(site)?,
                // A map has the same few names thousands of times, and few of them are renamed.
                _ if old_names.contains(paths::fold(&reference.name).stem())
                    || old_names.contains(paths::fold(&reference.name).as_bytes()) =>
                {
                    self.new_spelling(site)?
                }
                _ => None,
            };
            if let Some(new) = new {
                self.rewrite(site, &new)?;
            }
        }
        Ok(())
    }

    /// Each way to write a name that is going, in lower case.
    fn old_names(&self) -> HashSet<Vec<u8>> {
        let mut names: Vec<Name> = self.sprites.keys().map(|sprite| sprite[..].into()).collect();
        for lump in self.lumps.keys().map(|&at| self.index.loaded().lump(at).visible()) {
            names.push(lump.name.into());
            names.extend(lump.path.iter().flat_map(|path| [path.clone(), path.stem().into()]));
        }
        names.extend(
            self.definitions.keys().map(|&at| self.index.site(at).reference().name.clone()),
        );
        names.iter().map(|name| paths::fold(name).as_bytes().to_vec()).collect()
    }

    fn new_spelling(&mut self, site: Site<'i>) -> Result<Option<Vec<u8>>> {
        let Some(&target) = self.index.resolve(site).first() else { return Ok(None) };
        let new = match target {
            Target::Definition(definition) => {
                self.definitions.get(&definition.number()).map(NewName::of_definition)
            }
            Target::Lump(lump) => self.lumps.get(&lump.position()).cloned(),
        };
        let Some(new) = new else { return Ok(None) };
        if let Target::Lump(lump) = target
            && let Some(rival) = self.rival_in_other_game(lump)
        {
            let error = Error::invalid(format_args!(
                "in another game `{}` means {rival}, which would keep its name",
                site.reference().name
            ));
            return Err(error.within(self.lines.describe(site)));
        }
        let written = self.written(site)?;
        let spelt = new.spell(
            site.reference(),
            &written,
            target.lump().filter(|_| matches!(target, Target::Lump(_))),
        );
        Ok(spelt)
    }

    /// A lump that takes this one's place under another filter, and is not renamed with it.
    fn rival_in_other_game(&self, lump: LoadedLump<'_>) -> Option<String> {
        let visible = lump.visible();
        let mut rivals = visible.path.iter().flat_map(|path| self.index.loaded().at_path(path));
        let is_left = |it: &LoadedLump<'_>| {
            it.visible().filter != visible.filter
                && self.index.is_own(*it)
                && !self.lumps.contains_key(&it.position())
        };
        rivals.find(is_left).map(|rival| self.index.entry(rival).to_string())
    }

    fn new_sprite(&mut self, site: Site<'i>) -> Result<Option<[u8; 4]>> {
        let Reference { name, relation, need, .. } = site.reference();
        let (Some(old), Relation::Shows(frames) | Relation::Models(frames)) =
            (four_letters(name), relation)
        else {
            return Ok(None);
        };
        let (whole, is_drawn) = (
            self.sprites.get(&old).copied(),
            *need != Need::Optional && !frames.as_bytes().is_empty(),
        );
        let pictures = self.index.resolve(site).into_iter();
        let counts = |it: &Target<'_>| {
            !frames.as_bytes().is_empty() || it.lump().is_some_and(|it| self.index.is_own(it))
        };
        let mut fates: BTreeSet<_> =
            pictures.filter(counts).map(|it| self.new_letters(it)).collect();
        let is_absent = |&frame: &u8| self.index.frame_pictures(old, frame).is_empty();
        if !self.index.knows_game()
            && stock::is_doom_sprite(old)
            && frames.as_bytes().iter().any(is_absent)
        {
            fates.insert(None);
        }
        match Vec::from_iter(fates)[..] {
            [] => Ok(whole),
            [fate] => Ok(fate),
            _ if !is_drawn => Ok(whole),
            _ => {
                let message = format!(
                    "it draws frames {frames} of sprite {name}, and only some of their pictures would be renamed"
                );
                Err(Error::invalid(message)
                    .advise("rename all, or give those frames a line of their own")
                    .within(self.lines.describe(site)))
            }
        }
    }

    /// A whole path can mean nothing else. Any other string is listed.
    fn rewrite_mention(&mut self, site: Site<'i>, old_names: &HashSet<Vec<u8>>) -> Result<()> {
        let Reference { name, span, .. } = site.reference();
        let word = paths::fold(name);
        let file =
            self.index.loaded().at_path(&word).next().filter(|_| word.as_bytes().contains(&b'/'));
        if let Some(new) = file
            .and_then(|it| self.lumps.get(&it.position()))
            .cloned()
            .filter(|_| span.is_some() && site.is_in_text())
        {
            let written = self.written(site)?;
            if let Some(spelt) = new.spell(site.reference(), &written, file) {
                return self.rewrite(site, &spelt);
            }
        }
        let could_mean_it = match word.as_bytes().strip_suffix(b"*") {
            Some(prefix) => prefix.len() > 1 && old_names.iter().any(|old| old.starts_with(prefix)),
            None => {
                old_names.contains(word.as_bytes())
                    || (file.is_none() && old_names.contains(word.stem()))
            }
        };
        if let Some(entry) = site.entry().filter(|_| could_mean_it) {
            let (archive, line) = (entry.document().label().into(), self.lines.line_of(site));
            self.done.unsure.push(Unsure {
                archive,
                name: entry.to_string(),
                line,
                text: name.to_string(),
            });
        }
        Ok(())
    }

    /// The bytes that spell a site's name.
    fn written(&mut self, site: Site<'i>) -> Result<Vec<u8>> {
        let reference = site.reference();
        let (Some(entry), Some(span), true) =
            (site.entry(), reference.span.clone(), site.is_in_text())
        else {
            return Ok(reference.name.as_bytes().into());
        };
        if let Vacant(text) = self.texts.entry(site.source_number()) {
            text.insert(entry.read()?.into_owned());
        }
        Ok(self.texts[&site.source_number()][span].into())
    }

    /// A site with no span is rewritten through another, or else the proof finds it.
    fn rewrite(&mut self, site: Site<'i>, new: &[u8]) -> Result<()> {
        let (Some(entry), Some(span)) = (site.entry(), site.reference().span.clone()) else {
            return Ok(());
        };
        if !self.written(site)?.eq_ignore_ascii_case(new) {
            let is_new = self.rewrites.add(entry, span, new, site.is_in_text())?;
            self.done.rewritten +=
                usize::from(is_new && !site.reference().relation.is_definition());
        }
        Ok(())
    }
}
