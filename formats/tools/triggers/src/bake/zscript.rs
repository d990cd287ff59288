//! Writes the ZScript that attaches triggers in GZDoom. `triggers.zs` is the part that is always
//! the same.

use std::collections::HashSet;

use indexmap::IndexMap;
use lumpkit_core::{Archive, Finding, Result, text::Printable};
use lumpkit_map::Action;
use lumpkit_specials::{Slot, Table};

use super::{HEADING, class::is_word};
use crate::{
    globals::{Globals, number},
    levels::{Level, TEXTMAP},
    map_info::BossAction,
    upgrade::{Call, call_of},
};

const RUNTIME: &str = include_str!("triggers.zs");
/// What the names of its classes begin with there. Each archive gets its own.
const PREFIX: &str = "Lumpkit_";

/// How a thing that became a subclass for older engines gets its own class back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Restoration {
    pub(super) kind: u16,
    /// See [`Recipe::activation`](super::plan::Recipe::activation).
    pub(super) activation: Option<(bool, &'static str)>,
}

/// What the script does for a thing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Watched {
    pub(super) table: Table,
    pub(super) restoration: Option<Restoration>,
}

/// What the script does in one map.
#[derive(Default)]
pub(super) struct Work {
    /// By their indices in the baked map.
    pub(super) things: Vec<(usize, Watched)>,
    /// Each after its class's name, which is one word.
    boss_actions: Vec<(String, Call)>,
}

impl Work {
    /// Takes on UMAPINFO's boss actions, and says so.
    pub(super) fn take_boss_actions(&mut self, actions: &[&BossAction]) -> Vec<Finding> {
        let mut take = |&&BossAction { ref class, line_type, tag }: &&BossAction| {
            let action = format!("UMAPINFO's bossaction for {}", Printable(class));
            let Some(call) = call_of(line_type, tag).filter(|_| is_word(class)) else {
                return Finding::warning(format_args!("{action} means nothing, and is left out"));
            };
            self.boss_actions.push((class.clone(), call));
            Finding::note(format_args!("{action} would crash GZDoom here, so ZScript runs it"))
        };
        actions.iter().map(&mut take).collect()
    }

    fn statements(&self) -> Vec<String> {
        let mut alike = IndexMap::<_, Vec<_>>::new();
        for (index, watched) in &self.things {
            alike.entry(watched).or_default().push(index.to_string());
        }
        let mut lines = Vec::new();
        for (Watched { table, restoration }, indices) in alike {
            lines.push(format!("Watch(\"{}\");", indices.join(" ")));
            for (trigger, slot @ Slot { action: Action { special, args }, target }) in table.slots()
            {
                let (name, args) = (trigger.as_str().to_uppercase(), listed(args));
                lines.push(format!(
                    "table.Set({PREFIX}Table.ON_{name}, {target}, {}, {args}); // {slot}",
                    special.0
                ));
            }
            if let Some(Restoration { kind, activation }) = restoration {
                lines.push(format!("Restore({kind});"));
                lines.extend(
                    activation.map(|(usable, rule)| format!("table.Rule({usable}, {rule});")),
                );
            }
        }
        for (class, Call { special, args }) in &self.boss_actions {
            lines.push(format!(
                "{PREFIX}BossAction.Create('{class}', {special}, {});",
                listed(*args)
            ));
        }
        lines
    }
}

fn listed<T: ToString>(args: [T; 5]) -> String {
    args.map(|arg| arg.to_string()).join(", ")
}

/// What the script knows a map by, whatever it is called and whichever builder made its nodes.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub(super) tid: u16,
    pub(super) angle: i16,
}

/// The thing ids of the keys that an earlier bake's scripts look for.
pub(super) fn keys_in(globals: &Globals) -> Result<HashSet<i64>> {
    let tokens = globals.tokens(&["ZSCRIPT"])?;
    let calls = tokens.windows(3).filter(|call| call[0].is("TakeKey"));
    Ok(calls.filter_map(|call| number(&call[2])).collect())
}

/// The script for the maps so far.
#[derive(Default)]
pub(super) struct Script {
    maps: Vec<(Key, String)>,
    /// Of those maps' contents. An engine stops if two archives' scripts have the same names.
    contents: md5::Context,
}

impl Script {
    /// Returns the key that the map must then carry, unless there is no work in it.
    pub(super) fn add(&mut self, level: &Level, work: &Work) -> Result<Option<Key>> {
        let statements = work.statements();
        if statements.is_empty() {
            return Ok(None);
        }
        let body: String = statements.iter().map(|line| format!("        {line}\n")).collect();
        // Maps that have the same key ask for the same work, so any one script may do it.
        let mut sum = md5::Context::new();
        sum.consume(&body);
        sum.consume(level.name.as_bytes());
        let [a, b, c, d, ..] = sum.finalize().0;
        let key = Key {
            tid: (u16::from_le_bytes([a, b]) >> 1).max(1),
            angle: i16::from_le_bytes([c, d]),
        };
        for part in [TEXTMAP, "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS"] {
            if level.has(part) {
                self.contents.consume(level.bytes(part)?);
            }
        }
        let name = String::from_utf8_lossy(level.name.as_bytes());
        let comment = if is_word(&name) { format!("    // {name}\n") } else { String::new() };
        let number = self.maps.len();
        self.maps
            .push((key, format!("\n{comment}    void SetUp{number}()\n    {{\n{body}    }}\n")));
        Ok(Some(key))
    }

    /// The word that tells the archive's script from any other's, and the script.
    pub(super) fn finish(&self, archive: &Archive) -> Option<(String, String)> {
        if self.maps.is_empty() {
            return None;
        }
        let choose = |(number, (Key { tid, angle }, _)): (usize, &(Key, _))| {
            format!("        if (TakeKey({tid}, {angle})) SetUp{number}();\n")
        };
        let choices: String = self.maps.iter().enumerate().map(choose).collect();
        let functions: String = self.maps.iter().map(|(_, function)| function.as_str()).collect();
        let maps = format!(
            "\nextend class {PREFIX}Setup\n{{\n    void SetUpMap()\n    {{\n{choices}    }}\n{functions}}}\n"
        );

        let mut sum = self.contents.clone();
        sum.consume(&maps);
        for lump in &archive.lumps {
            sum.consume(lump.name.as_bytes());
            sum.consume(lump.data.len().to_le_bytes());
        }
        let [a, b, c, d, ..] = sum.finalize().0;
        let id = format!("{:08X}", u32::from_be_bytes([a, b, c, d]));
        let text = [HEADING, &RUNTIME.replace("\r\n", "\n"), &maps].concat();
        Some((id.clone(), text.replace(PREFIX, &format!("Lumpkit{id}_"))))
    }
}
