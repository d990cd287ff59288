//! What a Doom line type does, in Hexen's terms.

use lumpkit_map::{Action, Special};

/// GZDoom's specials that one byte cannot name, so that only a script can give them to a line.
const WIDE_SPECIALS: [(u16, &str); 2] =
    [(273, "Stairs_BuildUpDoomCrush"), (284, "Generic_CrusherDist")];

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
    pub(super) special: u16,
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

    /// The same, with another special.
    pub(super) fn with_call(self, name: &'static str, args: &[i32]) -> Self {
        let Call { special, args } = Call::new(name, args);
        Self { name, special, args, ..self }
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
pub(crate) struct Call {
    pub(crate) special: u16,
    pub(crate) args: [i32; 5],
}

impl Call {
    pub(super) fn new(name: &'static str, given: &[i32]) -> Self {
        let mut args = [0; 5];
        args[..given.len()].copy_from_slice(given);
        let special = match WIDE_SPECIALS.iter().find(|(_, known)| *known == name) {
            Some(&(number, _)) => number,
            None => name.parse::<Special>().expect("our tables name real specials").0.into(),
        };
        Self { special, args }
    }

    pub(crate) fn name(&self) -> &'static str {
        let wide = WIDE_SPECIALS.iter().find(|(number, _)| *number == self.special);
        let narrow = || Special(self.special.try_into().ok()?).name();
        wide.map(|&(_, name)| name).or_else(narrow).expect("our tables name real specials")
    }

    /// The same, if a line can hold it.
    pub(super) fn narrowed(&self) -> Option<Action> {
        let fits = self.args.iter().all(|&arg| u8::try_from(arg).is_ok());
        let special = Special(self.special.try_into().ok()?);
        fits.then(|| Action { special, args: self.args.map(|arg| arg as u8) })
    }
}
