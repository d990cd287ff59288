//! Translates lines.
//!
//! Most lines hold their new special themselves. One that needs more than Hexen's 16 bytes can
//! say holds only an id, and a script gives it the rest as the level starts.

use lumpkit_core::Finding;
use lumpkit_map::{Action, DoomLinedef, HexenLinedef};

use super::{
    ids::{Group, Ids},
    line_types,
    meaning::{Call, Cause, FAR_ID, ID, Meaning, TAG},
    script::{Scripts, Statement},
    source::{Source, line_loss},
    tags::{self, Tags},
    things,
};

/// Flags that mean the same in both formats.
const COMMON_FLAGS: u16 = 0x01FF;
const SECRET: u16 = 0x0020;

/// Doom format's later flags.
const PASS_USE: u16 = 0x0200;
const SOLID_MIDDLE: u16 = 0x0400;
/// Old editors set every unused bit. This one tells engines to ignore them all.
const RESERVED: u16 = 0x0800;
const MBF21_BLOCKING: u16 = 0x3000;

/// Hexen format's.
const REPEATS: u16 = 0x0200;
const CAUSE_SHIFT: u16 = 10;
const ADMITS_MONSTERS: u16 = 0x2000;

/// [`SOLID_MIDDLE`], among the further flags that a special with an id can carry.
const MORE_SOLID_MIDDLE: i32 = 32;

/// The activations that only a script can ask for.
const ON_HIT: i32 = 8;
const ON_ANY_CROSSING: i32 = 128;

pub(super) fn translate(
    source: &Source,
    tags: &Tags,
    scripts: &mut Scripts,
    findings: &mut Vec<Finding>,
) -> Vec<HexenLinedef> {
    let mut lines = Lines { source, tags, ids: Ids::of(source), own_ids: Vec::new() };
    lines.give_own_ids(findings);
    (0..source.lines.len()).map(|index| lines.translate(index, scripts, findings)).collect()
}

struct Lines<'a> {
    source: &'a Source,
    tags: &'a Tags,
    ids: Ids,
    /// For each line that the script sets up, the id that it is found by.
    own_ids: Vec<Option<i32>>,
}

impl Lines<'_> {
    fn group(&self, index: usize) -> Option<&Group> {
        self.ids.group(self.source.lines[index].tag)
    }

    /// Whether the line's own special or flags are too much for it to hold.
    fn overflows(&self, index: usize) -> bool {
        let (line, Some(meaning)) = (&self.source.lines[index], &self.source.meanings[index])
        else {
            return false;
        };
        let must_be_found = self.group(index).is_some_and(|group| group.needs(index));
        (meaning.cause != Cause::Loading || self.scroll(index, meaning).is_some())
            && (matches!(meaning.cause, Cause::AnyCrossing | Cause::Hitting)
                || flags_of(line) & SOLID_MIDDLE != 0
                || (must_be_found && !meaning.takes(ID))
                || self.call(index, meaning).narrowed().is_none())
    }

    /// How a wall scrolls itself, in 64ths of a unit a tic to the left and up. A script can start
    /// this, unlike most of what takes effect while the level loads.
    fn scroll(&self, index: usize, meaning: &Meaning) -> Option<[i32; 2]> {
        let [speed, left, right, down, up] = meaning.args;
        Some(match meaning.name {
            "Scroll_Texture_Left" => [speed, 0],
            "Scroll_Texture_Right" => [-speed, 0],
            "Scroll_Texture_Up" => [0, speed],
            "Scroll_Texture_Down" => [0, -speed],
            "Scroll_Texture_Both" => [left - right, up - down],
            "Scroll_Texture_Offsets" => {
                let side = self.source.side(self.source.lines[index].front)?;
                [i32::from(side.x_offset) * -64, i32::from(side.y_offset) * 64]
            }
            _ => return None,
        })
    }

    fn give_own_ids(&mut self, findings: &mut Vec<Finding>) {
        // A teleport cannot hold the id of an exit that has its own, which is above 255.
        let is_scripted = |index: usize| {
            let is_teleport = self.source.meanings[index].is_some_and(|it| it.takes(FAR_ID));
            let mut exits = self.group(index).into_iter().flat_map(|group| &group.exits);
            self.overflows(index) || (is_teleport && exits.any(|&exit| self.overflows(exit)))
        };
        let scripted: Vec<_> = (0..self.source.lines.len()).filter(|&at| is_scripted(at)).collect();
        self.own_ids = vec![None; self.source.lines.len()];
        for index in scripted {
            self.own_ids[index] = self.ids.fresh();
            if self.own_ids[index].is_none() {
                findings.push(line_loss(index, "it needs a line id, and all 65,535 are taken"));
            }
        }
    }

    fn own_id(&self, index: usize) -> Option<i32> {
        self.own_ids.get(index).copied().flatten()
    }

    fn id(&self, index: usize) -> i32 {
        self.own_id(index).or(self.group(index).map(|group| group.id)).unwrap_or(0)
    }

    /// The line's special, with its placeholders filled.
    fn call(&self, index: usize, meaning: &Meaning) -> Call {
        let tag = self.source.lines[index].tag;
        let fill = |arg| match arg {
            TAG => tags::argument(self.tags.get(tag)),
            ID if tag == 0 && meaning.is(&["TranslucentLine"]) => 0,
            ID => self.id(index),
            FAR_ID => {
                let mut exits = self.group(index).into_iter().flat_map(|group| &group.exits);
                self.id(exits.find(|&&exit| exit != index).copied().unwrap_or(index))
            }
            number => number,
        };
        let mut call = Call { special: meaning.special, args: meaning.args.map(fill) };
        if things::teleports_at_random(tag, meaning) {
            call.args[0] = things::UNTAGGED_DESTINATION.into();
        }
        without_monsters(call, meaning)
    }

    fn translate(
        &self,
        index: usize,
        scripts: &mut Scripts,
        findings: &mut Vec<Finding>,
    ) -> HexenLinedef {
        let line = &self.source.lines[index];
        let mut lose = |message: String| findings.push(line_loss(index, message));
        if flags_of(line) & MBF21_BLOCKING != 0 {
            lose("it has MBF21's blocking flags, which Hexen format lacks".into());
        }
        let more_flags = if flags_of(line) & SOLID_MIDDLE != 0 { MORE_SOLID_MIDDLE } else { 0 };
        let identify =
            |id: i32| Call::new("Line_SetIdentification", &[id & 255, more_flags, 0, 0, id >> 8]);
        let sought_by = self.group(index).filter(|group| group.needs(index));
        let meaning = self.source.meanings[index].as_ref();
        let call = match (meaning, self.own_id(index)) {
            (None, _) => {
                if line.kind != 0 {
                    lose(format!("type {} {}", line.kind, line_types::why_unknown(line.kind)));
                }
                match sought_by {
                    Some(group) => identify(group.id),
                    None if more_flags != 0 => identify(0),
                    None => Call::default(),
                }
            }
            (Some(meaning), Some(id)) => {
                self.set_up(index, meaning, id, scripts);
                if let Some(scroller) = sought_by.and_then(|group| group.scroller) {
                    lose(no_room_for_id(line, scroller));
                }
                identify(id)
            }
            (Some(meaning), None) => {
                let mut call = self.guarded(index, meaning, scripts);
                if meaning.is(&["TranslucentLine"]) {
                    call.args[3] = more_flags;
                } else if more_flags != 0 {
                    lose(format!("type {} leaves no room for a solid middle texture", line.kind));
                }
                if let Some(group) = sought_by
                    && (!meaning.takes(ID) || call.args[0] != group.id)
                {
                    lose(no_room_for_id(line, group.seeker()));
                }
                call
            }
        };
        let Action { special, args } = call.narrowed().unwrap_or_else(|| {
            let DoomLinedef { kind, tag, .. } = line;
            lose(format!("type {kind} needs a tag below 256, and {tag} cannot be renumbered"));
            Default::default()
        });
        let flags = line.flags & COMMON_FLAGS | meaning.map_or(0, |it| cause_flags(line, it));
        let DoomLinedef { start, end, front, back, .. } = *line;
        HexenLinedef { start, end, flags, special, args, front, back }
    }

    fn set_up(&self, index: usize, meaning: &Meaning, id: i32, scripts: &mut Scripts) {
        let statement = match self.scroll(index, meaning) {
            Some([left, up]) => {
                Statement::Run(Call::new("Scroll_Texture_Both", &[id, left, 0, 0, up]))
            }
            None => Statement::SetSpecial { id, call: self.guarded(index, meaning, scripts) },
        };
        scripts.at_start(statement);
        match meaning.cause {
            Cause::Hitting => scripts.at_start(Statement::SetActivation { id, bits: ON_HIT }),
            Cause::AnyCrossing => {
                scripts.at_start(Statement::SetActivation { id, bits: ON_ANY_CROSSING });
            }
            _ => {}
        }
        let model = self.group(index).and_then(|group| group.translucency);
        if let Some(Meaning { special, mut args, .. }) =
            model.and_then(|model| self.source.meanings[model])
        {
            args[0] = id;
            scripts.at_start(Statement::Run(Call { special, args }));
        }
    }

    /// The line's special, behind a script if monsters must not be able to shoot it.
    fn guarded(&self, index: usize, meaning: &Meaning, scripts: &mut Scripts) -> Call {
        let call = self.call(index, meaning);
        if meaning.admits_monsters || !matches!(meaning.cause, Cause::Shooting | Cause::Hitting) {
            return call;
        }
        if let (Some(id), true) = (self.own_id(index), meaning.is(&["Generic_Stairs"]))
            && meaning.repeats
        {
            let mut reversed = call;
            reversed.args[3] ^= 1;
            return scripts.alternating_shots(id, [call, reversed]);
        }
        // In Doom format, a switch that is shot changes its texture though no sector has its tag.
        let tag = self.source.lines[index].tag;
        let is_dummy = !meaning.is_generalised
            && !meaning.repeats
            && meaning.takes(TAG)
            && tag != 0
            && !self.tags.is_on_a_sector(tag);
        scripts.shot(call, is_dummy)
    }
}

fn no_room_for_id(line: &DoomLinedef, seeker: usize) -> String {
    let DoomLinedef { kind, tag, .. } = line;
    format!("line {seeker} finds it by tag {tag}, and type {kind} leaves no room for a line id")
}

fn flags_of(line: &DoomLinedef) -> u16 {
    if line.flags & RESERVED == 0 { line.flags } else { line.flags & COMMON_FLAGS }
}

fn cause_flags(line: &DoomLinedef, meaning: &Meaning) -> u16 {
    let cause = match meaning.cause {
        Cause::Loading | Cause::Walking | Cause::AnyCrossing => 0,
        Cause::Using if flags_of(line) & PASS_USE != 0 => 6,
        Cause::Using => 1,
        Cause::MonsterWalking => 2,
        Cause::Shooting | Cause::Hitting => 3,
    };
    let is_secret_door =
        line.flags & SECRET != 0 && meaning.cause == Cause::Using && !meaning.is_generalised;
    let monsters = if meaning.admits_monsters && !is_secret_door { ADMITS_MONSTERS } else { 0 };
    cause << CAUSE_SHIFT | monsters | if meaning.repeats { REPEATS } else { 0 }
}

/// In Hexen format, ZDoom lets monsters work slow doors and lifts whatever the line's flags say.
/// Where they should not, this picks a special that does the same and is not on that list.
fn without_monsters(call: Call, meaning: &Meaning) -> Call {
    let [tag, speed, delay, ..] = call.args;
    let is_walked = meaning.cause == Cause::Walking;
    match meaning.name {
        _ if meaning.admits_monsters => call,
        "Door_Raise" if speed < 64 && (is_walked || tag == 0) => {
            Call::new("Door_LockedRaise", &[tag, speed, delay])
        }
        "Plat_DownWaitUpStayLip" if is_walked => {
            Call::new("Generic_Lift", &[tag, speed, delay * 8 / 35, 1])
        }
        _ => call,
    }
}
