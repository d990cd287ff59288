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

/// The sprites that Doom's program draws, in the order that DEHACKED numbers them.
pub const DOOM_SPRITES: [&str; 138] = [
    "TROO", "SHTG", "PUNG", "PISG", "PISF", "SHTF", "SHT2", "CHGG", "CHGF", "MISG", "MISF", "SAWG",
    "PLSG", "PLSF", "BFGG", "BFGF", "BLUD", "PUFF", "BAL1", "BAL2", "PLSS", "PLSE", "MISL", "BFS1",
    "BFE1", "BFE2", "TFOG", "IFOG", "PLAY", "POSS", "SPOS", "VILE", "FIRE", "FATB", "FBXP", "SKEL",
    "MANF", "FATT", "CPOS", "SARG", "HEAD", "BAL7", "BOSS", "BOS2", "SKUL", "SPID", "BSPI", "APLS",
    "APBX", "CYBR", "PAIN", "SSWV", "KEEN", "BBRN", "BOSF", "ARM1", "ARM2", "BAR1", "BEXP", "FCAN",
    "BON1", "BON2", "BKEY", "RKEY", "YKEY", "BSKU", "RSKU", "YSKU", "STIM", "MEDI", "SOUL", "PINV",
    "PSTR", "PINS", "MEGA", "SUIT", "PMAP", "PVIS", "CLIP", "AMMO", "ROCK", "BROK", "CELL", "CELP",
    "SHEL", "SBOX", "BPAK", "BFUG", "MGUN", "CSAW", "LAUN", "PLAS", "SHOT", "SGN2", "COLU", "SMT2",
    "GOR1", "POL2", "POL5", "POL4", "POL3", "POL1", "POL6", "GOR2", "GOR3", "GOR4", "GOR5", "SMIT",
    "COL1", "COL2", "COL3", "COL4", "CAND", "CBRA", "COL6", "TRE1", "TRE2", "ELEC", "CEYE", "FSKU",
    "COL5", "TBLU", "TGRN", "TRED", "SMBT", "SMGT", "SMRT", "HDB1", "HDB2", "HDB3", "HDB4", "HDB5",
    "HDB6", "POB1", "POB2", "BRS1", "TLMP", "TLP2",
];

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
