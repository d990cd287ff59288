//! The `trim` command: a resource archive without the textures that nobody uses.

mod wanted;

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::PathBuf,
};

use lumpkit_core::{
    Archive, Error, Finding, Name, Properties, ReferenceKind, Relation, Result, ShortName, Stage,
    text::counted,
};
use serde::{Deserialize, Serialize};
use wanted::Wanted;

use crate::{
    Document, Entry,
    disk::is_same_path,
    edit::PatchNumbers,
    index::{Index, Parts, Picture, Target},
    loading::Stack,
    merge::dependents,
    operation::{
        Call, Effect, Input, InputKind, Operation, OperationInfo, Parameter, Remark, ValueKind,
    },
    select::extent,
};

pub(crate) struct Trim;

#[derive(Deserialize)]
pub(crate) struct Options {
    used_by: Vec<PathBuf>,
}

#[derive(Serialize)]
pub(crate) struct Trimmed {
    /// How many pictures and definitions are left out, of each kind.
    removed: BTreeMap<&'static str, usize>,
    /// What is used, and is in none of the archives.
    missing: Vec<Missing>,
}

#[derive(Serialize)]
struct Missing {
    kind: &'static str,
    name: String,
    used_by: String,
}

impl Operation for Trim {
    type Options = Options;
    type Output = Trimmed;

    fn info(&self) -> OperationInfo {
        const PARAMETERS: &[Parameter] = &[Parameter::new(
            "used_by",
            "ARCHIVE",
            ValueKind::Path,
            "The maps and mods whose textures are to stay",
        )
        .list()
        .required()];
        OperationInfo::new(
            "trim",
            "Keep only the textures, patches and flats of a resource archive that maps use",
            "lumpkit trim gothictx.wad --used-by maps.wad --base doom2.wad -o textures.wad",
        )
        .with_input(Input::new(
            InputKind::Archive,
            "RESOURCES",
            "The archive or folder of textures",
        ))
        .with_parameters(PARAMETERS)
        .with_effect(Effect::Derives)
        .using_base()
    }

    fn run(&self, call: &mut Call<'_>, options: Options) -> Result<Trimmed> {
        let is_input = |path: &&PathBuf| {
            call.input().path().is_some_and(|it| is_same_path(it, &call.resolve(path)))
        };
        let (itself, others): (Vec<_>, Vec<_>) = options.used_by.iter().partition(is_input);
        let mut documents = vec![call.input().clone()];
        for path in others {
            documents.push(call.open(path)?);
        }
        let stack = Stack::new(call.dispatcher(), &documents);
        let index = Index::showing_all(&stack)?;
        index.ensure_complete()?;
        let parts = Parts::of(&index);
        let wanted = Wanted::of(&index, &parts, !itself.is_empty());
        let cuts = Cuts::of(&index, &parts, &wanted);

        let trimmed = call.input_mut();
        cuts.apply(trimmed)?;
        trimmed.start_lists_from_base(PatchNumbers::Fewest)?;
        documents[0] = trimmed.clone();
        let after = Stack::new(call.dispatcher(), &documents);
        ensure_looks_alike(&wanted, &index, &Index::showing_all(&after)?)?;

        let missing = wanted.missing();
        report(call, &index, &cuts, &missing)?;
        Ok(Trimmed { removed: cuts.removed, missing })
    }
}

/// What goes from each archive, by the route to it.
#[derive(Default)]
struct Cuts {
    archives: BTreeMap<Vec<usize>, Cut>,
    removed: BTreeMap<&'static str, usize>,
}

#[derive(Default)]
struct Cut {
    lumps: HashSet<usize>,
    /// By a list's index, its language and its parts.
    lists: BTreeMap<usize, (ShortName, HashSet<usize>)>,
}

impl Cuts {
    fn of(index: &Index<'_>, parts: &Parts<'_>, wanted: &Wanted<'_>) -> Self {
        let mut cuts = Self::default();
        for lump in index.own_lumps().filter(|&lump| wanted.is_resource(lump)) {
            let entry = index.entry(lump);
            let kind = match lump.is_map() {
                true => (!wanted.keeps_maps).then_some(ReferenceKind::Map),
                // DeuTex's record of where the lumps were, which they no longer are.
                false if lump.visible().name == "_DEUTEX_" => Some(ReferenceKind::Lump),
                false => wanted.unused_kind_of(lump),
            };
            if let Some(kind) = kind {
                cuts.of_archive(entry).lumps.extend(extent(entry));
                *cuts.removed.entry(kind.as_str()).or_default() += 1;
            }
        }
        for (number, part) in parts.all.iter().enumerate() {
            let Some((entry, at)) = part.place().filter(|_| wanted.is_unused(number)) else {
                continue;
            };
            let list = cuts.of_archive(entry).lists.entry(entry.index());
            list.or_insert_with(|| (part.sites[0].language(), HashSet::new())).1.insert(at);
            // A copy of the game's own comes back with the base's list.
            if let Some(site) = part.definition().filter(|it| !wanted.is_bases(it.reference())) {
                *cuts.removed.entry(site.reference().kind.as_str()).or_default() += 1;
            }
        }
        cuts
    }

    fn of_archive(&mut self, entry: Entry<'_>) -> &mut Cut {
        self.archives.entry(entry.document().nesting.route().into()).or_default()
    }

    fn apply(&self, document: &mut Document) -> Result<()> {
        // An inner archive's route holds until lumps go from the outer one.
        for (route, cut) in self.archives.iter().rev() {
            document.edit_at(route, |document| {
                // Textures go before the patches that they are numbered by.
                let mut lists = Vec::from_iter(&cut.lists);
                let stage =
                    |at| document.entry(at).format().ok().flatten().map(|it| it.info().stage);
                lists.sort_by_key(|&(&at, _)| stage(at) == Some(Stage::Provides));
                for (&at, (language, parts)) in lists {
                    document.cut_parts(at, *language, parts)?;
                }
                document.edit(|archive| {
                    let mut indices = 0..;
                    archive
                        .lumps
                        .retain(|_| indices.next().is_some_and(|it| !cut.lumps.contains(&it)));
                    drop_dead_space(archive);
                    Ok(())
                })
            })?;
        }
        Ok(())
    }
}

/// A WAD would keep its padding, and the unused bytes between its lumps.
fn drop_dead_space(archive: &mut Archive) {
    if archive.capabilities().rewrites_exactly && !archive.properties.flag("iwad").unwrap_or(false)
    {
        archive.properties = Properties::default();
        archive.lumps.iter_mut().for_each(|lump| lump.properties = Properties::default());
    }
}

/// Reads the result anew, to see that each texture is made of the same and animates alike.
fn ensure_looks_alike(wanted: &Wanted<'_>, before: &Index<'_>, after: &Index<'_>) -> Result<()> {
    let content =
        |index: &Index<'_>, (kind, name): &Picture| match index.picture(*kind, name, None)? {
            Target::Definition(site) => Some((site.reference().relation.clone(), 0)),
            Target::Lump(lump) => Some((Relation::Uses, lump.lump().data.len())),
        };
    let is_changed = |picture: &&Picture| {
        let was = content(before, picture).filter(|(it, _)| *it != Relation::Reserves);
        was.is_some() && was != content(after, picture)
    };
    let frames = |index: &Index<'_>, animation| -> Vec<_> {
        index.frames_of(animation).iter().map(|frame| frame.name).collect()
    };
    let animations = wanted.animations().filter(|it| frames(before, it) != frames(after, it));
    let changed: BTreeSet<&Name> = (wanted.pictures().filter(is_changed).map(|(_, name)| name))
        .chain(animations.map(|it| &it.name))
        .collect();
    match changed.first() {
        None => Ok(()),
        Some(name) => Err(Error::lossy(format_args!(
            "`{}` would be drawn or animated differently once the lists are rewritten",
            name.to_text().to_uppercase()
        ))
        .advise("merge the resources and the archives that use them, and trim that")),
    }
}

fn report(call: &mut Call<'_>, index: &Index<'_>, cuts: &Cuts, missing: &[Missing]) -> Result<()> {
    if index.knows_game() {
        for Missing { kind, name, used_by } in missing {
            let warning = format!("{kind} `{name}` is in none of the archives");
            call.show(Remark::Finding(Finding::warning(warning).within(used_by)));
            call.mark_findings();
        }
    } else {
        if !missing.is_empty() {
            let names = Vec::from_iter(missing.iter().map(|it| &*it.name)).join(", ");
            let note = Finding::note(format_args!("these must come from the game: {names}"));
            call.show(Remark::Finding(note.suggest("to check that they do, give {option base}")));
        }
        if !dependents(call.input())?.is_empty() {
            let warning = Finding::warning("in classic engines its texture list hides the game's");
            call.note([warning.suggest("give {option base} with the IWAD to begin it with that")]);
        }
    }
    let plural = |(&kind, &count): (&&str, &usize)| match (kind, count) {
        ("patch", 2..) => format!("{count} patches"),
        _ => counted(count, kind),
    };
    let removed = Vec::from_iter(cuts.removed.iter().map(plural)).join(", ");
    call.show(Remark::Done(format!(
        "left out {}",
        if removed.is_empty() { "nothing" } else { &removed }
    )));
    Ok(())
}
