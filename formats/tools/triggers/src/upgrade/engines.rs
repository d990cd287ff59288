//! Where GZDoom reads a line type otherwise than ZDoom 2.8 does.

use std::collections::BTreeSet;

use lumpkit_core::Finding;

use super::{
    generalised, line_types,
    meaning::{Call, FAR_ID, ID, Meaning, TAG},
    source::Source,
};
use crate::{Engine, wording::numbered};

pub(super) fn meaning_of(line_type: u16, engine: Engine) -> Option<Meaning> {
    let meaning = line_types::meaning(line_type).or_else(|| generalised::meaning(line_type))?;
    Some(match line_type {
        _ if engine == Engine::ZDoom => meaning,
        // The traveller is turned as in Boom.
        207..=210 | 268 | 269 => meaning.with_call("Teleport_NoFog", &[0, 2, TAG, 1]),
        100 | 127 | 257 | 259 => meaning.with_call("Stairs_BuildUpDoomCrush", &meaning.args),
        _ if meaning.is(&["Generic_Crusher"]) => {
            meaning.with_call("Generic_CrusherDist", &meaning.args)
        }
        _ => meaning,
    })
}

/// What GZDoom runs for a line type and a tag, with no line.
pub(crate) fn call_of(line_type: u16, tag: i32) -> Option<Call> {
    let Meaning { special, args, .. } = meaning_of(line_type, Engine::GzDoom)?;
    let fill = |arg| if [TAG, ID, FAR_ID].contains(&arg) { tag } else { arg };
    Some(Call { special, args: args.map(fill) })
}

/// A warning if a map that is converted for ZDoom will not play in GZDoom as it did.
pub(super) fn warning(source: &Source, engine: Engine) -> Option<Finding> {
    let used: BTreeSet<_> = source.specials().map(|(_, line, _)| line.kind).collect();
    let differs = |&kind: &u16| meaning_of(kind, engine) != meaning_of(kind, Engine::GzDoom);
    let kinds: Vec<_> = used.into_iter().filter(differs).collect();
    (!kinds.is_empty()).then(|| {
        let verb = if kinds.len() == 1 { "is" } else { "are" };
        Finding::warning(format_args!(
            "{} {verb} translated as ZDoom 2.8 does it, and GZDoom plays the original otherwise",
            numbered("line type", kinds)
        ))
        .suggest("{option engine} gzdoom translates as GZDoom does")
    })
}
