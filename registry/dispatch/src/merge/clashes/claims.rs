//! What one archive makes of each name that it has, and whether that only repeats the base.

use indexmap::IndexMap;
use lumpkit_core::{
    Data, Namespace, ReferenceKind, Relation, Result, Role, ShortName, load::LoadedLump, paths,
};

use crate::{
    Entry,
    edit::is_list,
    index::{Index, Part, Parts, Site, Target, kind_of_lump},
};

/// What makes two claims rivals.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    /// A texture, a flat or a patch. Any other lump has none.
    pub(super) kind: Option<ReferenceKind>,
    namespace: Namespace,
    pub(super) name: ShortName,
}

#[derive(Clone, Default)]
pub(super) struct Content {
    pub(super) definition: Option<Relation>,
    /// The bytes, if it is a lump.
    pub(super) data: Option<Data>,
    /// Those of a definition's patches that are the archive's own, and not the base's.
    patches: Vec<(ShortName, Data)>,
}

pub(super) struct Claim {
    pub(super) key: Key,
    pub(super) content: Content,
    pub(super) repeats_base: bool,
    /// The lump that it is or is in: its name, the route to its archive, and its index.
    pub(super) lump: String,
    pub(super) route: Vec<usize>,
    pub(super) index: usize,
    /// For a definition, the language of its list and the number of its part.
    pub(super) list: Option<(ShortName, usize)>,
}

impl Key {
    pub(super) fn noun(self) -> &'static str {
        self.kind.unwrap_or(ReferenceKind::Lump).as_str()
    }

    /// What serves for walls and floors alike is a texture here.
    fn of_picture(kind: ReferenceKind, name: ShortName) -> Self {
        let kind = if kind == ReferenceKind::Surface { ReferenceKind::Texture } else { kind };
        Self { kind: Some(kind), namespace: Namespace::Global, name }
    }
}

impl Content {
    pub(super) fn is(&self, other: &Self) -> bool {
        let data = || self.data.iter().chain(self.patches.iter().map(|(_, data)| data));
        let others = other.data.iter().chain(other.patches.iter().map(|(_, data)| data));
        self.definition == other.definition
            && self.patches.iter().map(|it| it.0).eq(other.patches.iter().map(|it| it.0))
            && data().zip(others).all(|(own, other)| own.same_bytes(other).unwrap_or(false))
    }
}

impl Claim {
    fn new(key: Key, content: Content, repeats_base: bool, entry: Entry<'_>) -> Self {
        let (lump, route) = (entry.qualified_name(), entry.document().nesting.route().into());
        Self { key, content, repeats_base, lump, route, index: entry.index(), list: None }
    }
}

/// One for each name, with the lump or the definition that makes it.
pub(super) fn claims_of<'i>(
    index: &'i Index<'i>,
    parts: &Parts<'i>,
) -> Result<Vec<(Claim, Target<'i>)>> {
    let mut claims = IndexMap::new();
    for lump in index.own_lumps() {
        if let Some(claim) = of_lump(index, parts, lump)? {
            claims.insert(claim.key, (claim, Target::Lump(lump)));
        }
    }
    for part in &parts.all {
        let Some(site) = part.definition().filter(|site| site.is_own()) else { continue };
        if let Some(claim) = of_definition(index, part, site)? {
            claims.insert(claim.key, (claim, Target::Definition(site)));
        }
    }
    Ok(claims.into_values().collect())
}

fn of_lump(index: &Index<'_>, parts: &Parts<'_>, lump: LoadedLump<'_>) -> Result<Option<Claim>> {
    let (entry, visible) = (index.entry(lump), lump.visible());
    let is_single = entry.place().role == Role::Content
        && entry.map().is_none()
        && !matches!(visible.namespace, Namespace::Maps | Namespace::Other)
        && !entry.is_cumulative()
        && !entry.format()?.is_some_and(is_list);
    if !is_single {
        return Ok(None);
    }
    let is_listed_patch = || {
        let patch = (ReferenceKind::Patch, paths::fold(&visible.name.into()));
        lump.place().namespace == Namespace::Patches || parts.tied_to(&patch).next().is_some()
    };
    let key = match kind_of_lump(lump) {
        Some(kind @ (ReferenceKind::Flat | ReferenceKind::Surface | ReferenceKind::Patch)) => {
            Key::of_picture(kind, visible.name)
        }
        Some(ReferenceKind::Graphic) if visible.path.is_none() && is_listed_patch() => {
            Key::of_picture(ReferenceKind::Patch, visible.name)
        }
        _ => Key { kind: None, namespace: visible.namespace.in_wad(), name: visible.name },
    };
    let content = Content { data: Some(entry.data().clone()), ..Content::default() };
    Ok(Some(Claim::new(key, content, repeats_base(index, lump)?, entry)))
}

fn repeats_base(index: &Index<'_>, lump: LoadedLump<'_>) -> Result<bool> {
    let visible = lump.visible();
    let is_rival =
        |it: &LoadedLump<'_>| !index.is_own(*it) && it.visible().answers(visible.namespace);
    let theirs = index.loaded().named(visible.name).find(is_rival);
    theirs.map_or(Ok(false), |theirs| theirs.lump().data.same_bytes(&lump.lump().data))
}

fn of_definition(index: &Index<'_>, part: &Part<'_>, site: Site<'_>) -> Result<Option<Claim>> {
    let reference = site.reference();
    let is_surface = matches!(
        reference.kind,
        ReferenceKind::Texture | ReferenceKind::Flat | ReferenceKind::Surface
    );
    let is_claim = is_surface && reference.name.as_bytes().len() <= 8;
    let (Some((entry, number)), Relation::Defines(_), true) =
        (part.place(), &reference.relation, is_claim)
    else {
        return Ok(None);
    };
    let mut content =
        Content { definition: Some(reference.relation.clone()), ..Content::default() };
    for target in
        part.sites[1..].iter().flat_map(|&patch| index.resolve(index.site(patch.number())))
    {
        if let Target::Lump(patch) = target
            && index.is_own(patch)
            && !repeats_base(index, patch)?
        {
            content.patches.push((patch.visible().name, patch.lump().data.clone()));
        }
    }
    let theirs = index.definitions_of(reference.kind, &reference.name).rfind(|it| !it.is_own());
    let is_repeat = content.patches.is_empty()
        && theirs.is_some_and(|it| it.reference().relation == reference.relation);
    let key = Key::of_picture(reference.kind, ShortName::new(&reference.name));
    let list = Some((site.language(), number));
    Ok(Some(Claim { list, ..Claim::new(key, content, is_repeat, entry) }))
}
