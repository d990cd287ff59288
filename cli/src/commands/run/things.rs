//! The `things` commands, as methods of a script's archives.

use std::{collections::BTreeMap, str::FromStr};

use lumpkit_core::{
    Archive, Error, Finding, Limits, Result, ResultExt,
    json::{Json, from_json, json},
    text::Printable,
};
use lumpkit_dispatch::Document;
use lumpkit_map::{Action, Special};
use lumpkit_script::Operation;
use lumpkit_specials::Slot;
use lumpkit_triggers::{BakeOptions, ConvertOptions, Converted, Edit, Listing, Pick};
use serde::Deserialize;

use crate::commands::things::to_json;

pub(super) const OPERATIONS: [(&str, Operation); 5] = [
    ("things_convert", convert),
    ("things_list", list),
    ("things_set", set),
    ("things_clear", clear),
    ("things_bake", bake),
];

fn convert(document: &mut Document, given: Json) -> Result<Json> {
    #[derive(Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Given {
        map: Option<String>,
        to: Option<String>,
        game: Option<String>,
        keep_going: bool,
        lossy: bool,
    }
    let Given { map, to, game, keep_going, lossy } = from_json(given)?;
    let mut options = ConvertOptions::default();
    (options.to, options.game) = (parsed(to)?.unwrap_or_default(), parsed(game)?);
    (options.maps, options.keep_going, options.lossy) = (Vec::from_iter(map), keep_going, lossy);
    options.limits = *document.dispatcher().limits();

    let mut converted = document.clone();
    let done = converted.edit(|archive| lumpkit_triggers::convert(archive, &options))?;
    note(document, done.findings);
    // A script has no exit status to look at, so a map that is left alone must stop it.
    if done.skipped > 0 && !keep_going {
        return Err(Error::unsupported("not every map can be converted")
            .advise("`keep_going: true` converts the others")
            .within(document.label()));
    }
    *document = converted;
    let describe = |Converted { map, things, tables, .. }| json!({ "map": map, "things": things, "tables": tables });
    Ok(done.converted.into_iter().map(describe).collect())
}

fn list(document: &mut Document, given: Json) -> Result<Json> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Given {
        map: Option<String>,
    }
    let maps = Vec::from_iter(from_json::<Given>(given)?.map);
    let listings =
        lumpkit_triggers::list(document.archive(), &maps, document.dispatcher().limits());
    let mut all = Vec::new();
    for Listing { map, format, things, .. } in listings.within(document.label())? {
        let things = things.within(document.label())?;
        all.extend(things.iter().enumerate().map(|(index, it)| to_json(&map, format, index, it)));
    }
    Ok(all.into())
}

fn set(document: &mut Document, mut given: Json) -> Result<Json> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Given {
        on: String,
        special: Special,
        #[serde(default)]
        args: Vec<u8>,
        #[serde(default)]
        target: bool,
    }
    let choice = Choice::take_from(&mut given)?;
    let Given { on, special, args, target } = from_json(given)?;
    let (trigger, slot) = (on.parse()?, Slot { action: Action::new(special, &args)?, target });
    note(document, special.check());
    choice.edit(document, |archive, map, pick, limits| {
        lumpkit_triggers::set(archive, map, pick, trigger, slot, limits)
    })
}

fn clear(document: &mut Document, mut given: Json) -> Result<Json> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Given {
        on: Option<String>,
    }
    let choice = Choice::take_from(&mut given)?;
    let trigger = parsed(from_json::<Given>(given)?.on)?;
    choice.edit(document, |archive, map, pick, limits| {
        lumpkit_triggers::clear(archive, map, pick, trigger, limits)
    })
}

fn bake(document: &mut Document, given: Json) -> Result<Json> {
    #[derive(Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Given {
        classes: BTreeMap<String, String>,
        game: Option<String>,
    }
    let Given { classes, game } = from_json(given)?;
    let mut options = BakeOptions::default();
    (options.game, options.limits) = (parsed(game)?, *document.dispatcher().limits());
    for (number, name) in classes {
        let no_number =
            |_| Error::invalid(format_args!("`{}` is not an editor number", Printable(&number)));
        options.classes.insert(number.parse().map_err(no_number).within("classes")?, name);
    }
    let done = document.edit(|archive| lumpkit_triggers::bake(archive, &options))?;
    note(document, done.findings);
    Ok(json!({ "maps": done.maps, "actors": done.actors }))
}

/// The things that an edit is for.
#[derive(Deserialize)]
struct Choice {
    map: Option<String>,
    index: Option<usize>,
    tid: Option<u16>,
    r#type: Option<u16>,
}

impl Choice {
    /// Leaves the other options behind. Serde's `flatten` would let a misspelt one pass.
    fn take_from(given: &mut Json) -> Result<Self> {
        let take = |key| Some((key, given.as_object_mut()?.shift_remove(key)?));
        from_json(["map", "index", "tid", "type"].into_iter().filter_map(take).collect())
    }

    fn edit(
        self,
        document: &mut Document,
        edit: impl FnOnce(&mut Archive, Option<&str>, Pick, &Limits) -> Result<Vec<Edit>>,
    ) -> Result<Json> {
        let pick = match (self.index, self.tid, self.r#type) {
            (Some(index), None, None) => Pick::Index(index),
            (None, Some(tid), None) => Pick::Tid(tid),
            (None, None, Some(kind)) => Pick::Type(kind),
            _ => return Err(Error::invalid("give just one of `index`, `tid` and `type`")),
        };
        let limits = *document.dispatcher().limits();
        let edits = document.edit(|archive| edit(archive, self.map.as_deref(), pick, &limits))?;
        let describe = |Edit { map, things, .. }| json!({ "map": map, "indices": things });
        Ok(edits.into_iter().map(describe).collect())
    }
}

fn parsed<T: FromStr<Err = Error>>(text: Option<String>) -> Result<Option<T>> {
    text.as_deref().map(str::parse).transpose()
}

fn note(document: &Document, findings: impl IntoIterator<Item = Finding>) {
    for finding in findings {
        document.dispatcher().note(finding.within(document.label()));
    }
}
