//! What a Doom line type does, in Hexen's terms.

use lumpkit_map::Special;

/// In [`Meaning::args`], the tag of the sectors that the line acts on.
pub(super) const TAG: i32 = -1;
/// In [`Meaning::args`], the id that the line shares with the other lines of its tag.
pub(super) const ID: i32 = -2;
/// In [`Meaning::args`], the id of the line that it teleports to.
pub(super) const FAR_ID: i32 = -3;

/// What sets a line off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    /// Nothing: it takes effect while the level loads.
    Loading,
    Walking,
    /// Walking, by monsters and not by players.
    MonsterWalking,
    /// Being crossed by anything but a missile.
    AnyCrossing,
    Using,
    /// A hit, or a missile that flies across.
    Shooting,
    /// A hit, and no less.
    Hitting,
}

/// What a line type does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Meaning {
    pub(super) name: &'static str,
    pub(super) special: Special,
    pub(super) args: [i32; 5],
    pub(super) cause: Cause,
    pub(super) repeats: bool,
    pub(super) admits_monsters: bool,
    pub(super) is_generalised: bool,
}

impl Meaning {
    /// A meaning that happens once, and not for monsters.
    pub(super) fn new(name: &'static str, given: &[i32], cause: Cause) -> Self {
        let Call { special, args } = Call::new(name, given);
        let (repeats, admits_monsters, is_generalised) = (false, false, false);
        Self { name, special, args, cause, repeats, admits_monsters, is_generalised }
    }

    pub(super) fn takes(&self, placeholder: i32) -> bool {
        self.args.contains(&placeholder)
    }

    pub(super) fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.name)
    }
}

/// A special with arguments of any size, as a script can give them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Call {
    pub(super) special: Special,
    pub(super) args: [i32; 5],
}

impl Call {
    pub(super) fn new(name: &'static str, given: &[i32]) -> Self {
        let mut args = [0; 5];
        args[..given.len()].copy_from_slice(given);
        Self { special: name.parse().expect("our tables name real specials"), args }
    }

    /// The arguments, if a line can hold them.
    pub(super) fn bytes(&self) -> Option<[u8; 5]> {
        let fits = self.args.iter().all(|&arg| u8::try_from(arg).is_ok());
        fits.then(|| self.args.map(|arg| arg as u8))
    }
}
