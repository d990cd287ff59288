//! What the `fastspr` commands share.

use lumpkit_core::{Context, Error, Result};
use lumpkit_dispatch::operation::{
    Call, Group, Input, InputKind, OperationInfo, Parameter, ValueKind,
};

use crate::pool::Pool;

const FASTSPR: Group = Group::new(
    "fastspr",
    "Preview FastSpr sprites, resolve plot words, and convert to and from Doom sprites",
    "lumpkit decode Monsters -o monsters
lumpkit fastspr sheet Monsters -o monsters.png",
);

pub(super) const SELECT: Parameter =
    Parameter::text("select", "SELECTOR", "The lump to take from an archive");
pub(super) const SPRITE_NUMBER: ValueKind = ValueKind::Number(0, u16::MAX as i64);

pub(super) const fn command(
    name: &'static str,
    about: &'static str,
    example: &'static str,
) -> OperationInfo {
    let input = Input::new(InputKind::Any, "FILE", "A FastSpr file, or an archive with one");
    OperationInfo::new(name, about, example).in_group(FASTSPR).with_input(input)
}

/// Does a job with the input's sprites, and passes on its notes.
pub(super) fn with_pool<T>(
    call: &Call<'_>,
    selector: Option<&str>,
    job: impl FnOnce(&Pool, &Context<'_>) -> Result<T>,
) -> Result<T> {
    let input = call.input();
    if selector.is_none() && !input.is_loose() {
        return Err(Error::invalid("this is an archive")
            .suggest("name its FastSpr lump with {option select}")
            .within(input.label()));
    }
    let (route, index) = input.select_lump(selector.unwrap_or("*"))?;
    let document = input.follow(&route)?;
    let entry = document.entry(index);
    let context = entry.context();
    let pool = entry.read().and_then(|file| Pool::read(&file, context.limits()));
    let result = pool.and_then(|pool| job(&pool, &context));
    context.into_notes().into_iter().for_each(|note| call.dispatcher().note(note));
    result.map_err(|error| entry.locate(error))
}
