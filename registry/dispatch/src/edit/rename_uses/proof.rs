//! Reads a renamed archive anew, to see that each use leads where it did.

use std::collections::{BTreeSet, HashMap};

use lumpkit_core::{Error, Name, Need, Reference, ReferenceKind, Relation, Result, ShortName};

use crate::index::{Index, LineCache, Site, Target};

/// A lump by the indices that lead to it, which no rename changes.
type Address = Vec<usize>;

/// A site by its lump, its language, and its place among that lump's references.
type SiteKey = (Address, ShortName, usize);

/// The key of each of the archive's own sites, by its number. Strings are left out.
fn keys(index: &Index<'_>) -> HashMap<usize, SiteKey> {
    let mut counts = HashMap::<_, usize>::new();
    let sites = index.sites().filter(|it| it.is_own() && it.reference().kind != ReferenceKind::Any);
    let key = |site: Site<'_>| {
        let count = counts.entry(site.source_number()).or_default();
        *count += 1;
        // A map's own lumps are read under their names, which its renaming leaves alone.
        Some((site.number(), (site.entry()?.address(), site.language(), *count)))
    };
    sites.filter_map(key).collect()
}

/// The archive's own lumps and definitions that a site leads to.
fn destinations(
    index: &Index<'_>,
    keys: &HashMap<usize, SiteKey>,
    site: Site<'_>,
) -> BTreeSet<SiteKey> {
    let key = |target| match target {
        Target::Lump(lump) => {
            index.is_own(lump).then(|| (index.entry(lump).address(), ShortName::default(), 0))
        }
        Target::Definition(definition) => keys.get(&definition.number()).cloned(),
    };
    index.resolve(index.site(site.number())).into_iter().filter_map(key).collect()
}

/// The names between the ends of an animation.
fn frame_count(index: &Index<'_>, reference: &Reference) -> Option<isize> {
    let Relation::AnimatesTo(last) = &reference.relation else { return None };
    let [first, last] = index.order_of(reference.kind, [&reference.name, last]);
    Some(last? as isize - first? as isize)
}

pub(super) fn ensure_uses_hold(before: &Index<'_>, after: &Index<'_>) -> Result<()> {
    let (old_keys, new_keys) = (keys(before), keys(after));
    let by_key: HashMap<_, _> = new_keys.iter().map(|(&number, key)| (key, number)).collect();
    let mut proved =
        std::collections::HashSet::<(Option<usize>, ReferenceKind, &Name, &Name)>::new();
    for old in before.sites().filter(|site| !site.reference().relation.is_definition()) {
        let Some(key) = old_keys.get(&old.number()) else { continue };
        let (reference, new) = (old.reference(), by_key.get(key).map(|&number| after.site(number)));
        let is_plain = reference.relation == Relation::Uses && reference.record.is_some();
        if new.is_some_and(|new| {
            is_plain
                && !proved.insert((
                    old.source_number(),
                    reference.kind,
                    &reference.name,
                    &new.reference().name,
                ))
        }) {
            continue;
        }
        let (was, now) = (
            destinations(before, &old_keys, old),
            new.map(|new| destinations(after, &new_keys, new)),
        );
        // What is never drawn may lose a part of a sprite.
        let is_free = was.is_empty()
            || (reference.kind == ReferenceKind::SpriteSet && reference.need == Need::Optional);
        let problem = match (new, now) {
            (None, _) => "would no longer be read",
            (_, Some(now)) if !is_free && now.is_subset(&was) && now != was => {
                "would no longer lead to the same lump"
            }
            (_, Some(now)) if !is_free && now != was => {
                "would no longer lead to the same lump, but to another that has the new name"
            }
            (Some(new), _)
                if frame_count(before, reference) != frame_count(after, new.reference()) =>
            {
                "would begin an animation of other frames"
            }
            _ => continue,
        };
        let error = Error::lossy(format_args!("{} `{}` {problem}", reference.kind, reference.name));
        let error = error.within(LineCache::default().describe(old));
        return Err(error.advise("choose another name, or rename without rewriting uses"));
    }
    Ok(())
}
