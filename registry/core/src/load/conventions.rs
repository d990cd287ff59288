//! What engines take from a lump's name alone.

use crate::{Namespace, ShortName};

/// Global lumps that engines read in one pass, so that they affect each other.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct LumpGroup {
    /// Their names, in upper case.
    pub names: &'static [&'static str],
    /// Which of an archive's are read.
    pub rule: GroupRule,
}

/// Which lumps of a [`LumpGroup`] an engine reads from one archive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GroupRule {
    /// All, in load order.
    InOrder,
    /// All that have the earliest of the names that it has. Classic engines read all.
    FirstHidesRest,
    /// The last of each name. Classic engines read only the last archive's.
    LastOfEachFile,
    /// None but the last that is loaded.
    LastOfAll,
}

impl LumpGroup {
    /// A group.
    pub const fn new(names: &'static [&'static str], rule: GroupRule) -> Self {
        Self { names, rule }
    }
}

/// The namespace that the original games ask for a name in, where its beginning tells.
pub fn usual_namespace(name: ShortName) -> Option<Namespace> {
    const GRAPHICS: &[&str] = &[
        "AMMNUM", "BOSSBACK", "BRDR_", "CREDIT", "CWILV", "ENDPIC", "FONTA", "FONTB", "HELP",
        "INTERPIC", "M_", "PFUB", "STARMS", "STBAR", "STCDROM", "STCFN", "STDISK", "STF", "STGNUM",
        "STKEYS", "STPB", "STTMINUS", "STTNUM", "STTPRCNT", "STYSNUM", "TITLE", "VICTORY", "WI",
    ];
    let by_prefix: [(&[&str], _); 3] = [
        (&["DS", "DP"], Namespace::Sounds),
        (&["D_", "O_", "MUS_"], Namespace::Music),
        (GRAPHICS, Namespace::Graphics),
    ];
    let found =
        by_prefix.iter().find(|(prefixes, _)| prefixes.iter().any(|it| name.starts_with(it)));
    found.map(|&(_, namespace)| namespace)
}
