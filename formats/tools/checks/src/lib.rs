//! Checks that need to know formats: whole maps, and what classic engines need from an archive.
//!
//! The rules for `vanilla` are those of Chocolate Doom, and those for `boom` and `mbf21` are
//! dsda-doom's.

mod animations;
mod archives;
mod level;
mod limits;
mod medusa;
mod nodes;
mod specials;
mod starts;

use lumpkit_dispatch::Dispatcher;

/// The dispatcher with this crate's checks.
pub fn with_checks(dispatcher: &Dispatcher) -> Dispatcher {
    dispatcher
        .with_check(starts::Starts)
        .with_check(nodes::Nodes)
        .with_check(specials::Specials)
        .with_check(limits::Limits)
        .with_check(medusa::Medusa)
        .with_check(animations::Animations)
        .with_check(archives::Archives)
}
