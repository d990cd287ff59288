//! What the `things` commands share.

use lumpkit_core::{Finding, Namespace};
use lumpkit_dispatch::operation::{
    Call, Group, Input, InputKind, OperationInfo, Parameter, Parsed, Remark,
};
use lumpkit_lexer::Game;

use crate::games;

const THINGS: Group = Group::new(
    "things",
    "Convert maps to special tables, give things specials, and bake them for play",
    "lumpkit things convert mod.wad
lumpkit things set mod.wad --map MAP01 --index 4 --on pain --special Door_Open --args 1,16
lumpkit things bake mod.wad -o play.wad",
);

pub(super) const MAPS: Parameter =
    Parameter::text("map", "NAME", "Only this map; may be repeated").list();

pub(super) const fn command(
    name: &'static str,
    about: &'static str,
    example: &'static str,
) -> OperationInfo {
    let input = Input::new(InputKind::Archive, "ARCHIVE", "A WAD, or a PK3 that holds WADs");
    OperationInfo::new(name, about, example).in_group(THINGS).with_input(input)
}

/// The game that the user names, or else that of the archives beneath.
pub(super) fn game(call: &Call<'_>, given: Option<Parsed<Game>>) -> Option<Game> {
    let context = call.input().scope().context();
    let of_base = || games::by_lumps(|name| context.find(Namespace::Global, name).is_some());
    given.map(Parsed::get).or_else(|| context.has_base().then(of_base)?)
}

/// Reminds a person that what was saved is not yet what to play.
pub(super) fn bake_reminder() -> Remark {
    let note = Finding::note("engines do not read special tables");
    Remark::Finding(note.suggest("{command things bake} makes the archive to play"))
}
