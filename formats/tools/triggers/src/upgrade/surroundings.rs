//! What the rest of an archive says about its Doom-format maps.

use std::collections::{BTreeSet, HashSet};

use lumpkit_core::{Finding, Result, ShortName};
use lumpkit_lexer::Token;

use super::source::{Source, line_loss};
use crate::{
    globals::{Globals, MAP_INFO, number},
    levels::Level,
    map_info::is_in_hexen_style,
};

/// Engines act on these when bosses die.
const BOSS_TAGS: [u16; 2] = [666, 667];
/// The size of one of Boom's translucency tables.
const BLEND_TABLE_SIZE: u64 = 256 * 256;

pub(crate) struct Surroundings {
    /// Tags that something outside the map names, so that they cannot change.
    pub(super) fixed_tags: BTreeSet<u16>,
    blend_tables: HashSet<ShortName>,
    /// What MAPINFO asks for that would not mean the same in Hexen format.
    obstacles: BTreeSet<&'static str>,
}

impl Surroundings {
    pub(crate) fn of(globals: &Globals) -> Result<Self> {
        let tables = globals.iter().filter(|global| global.lump.data.len() == BLEND_TABLE_SIZE);
        let blend_tables = tables.map(|it| it.name).chain([ShortName::new("TRANMAP")]).collect();

        let info = globals.tokens(MAP_INFO)?;
        let is_action = |token: &Token| token.is("specialaction") || token.is("bossaction");
        let mut fixed_tags = BTreeSet::from(BOSS_TAGS);
        for line in info.chunk_by(|_, next| !next.starts_line()) {
            fixed_tags
                .extend(line.iter().skip_while(|it| !is_action(it)).filter_map(number::<u16>));
        }
        let obstacle = |(index, token): (usize, &Token)| {
            if token.is("translator") {
                Some("MAPINFO names a translator, which gives line types other meanings")
            } else if token.is("laxmonsteractivation") {
                Some("MAPINFO lets monsters work more lines than their types allow")
            } else {
                is_in_hexen_style(&info[index..])
                    .then_some("MAPINFO is in Hexen's style, which turns ZDoom's additions off")
            }
        };
        let obstacles = info.iter().enumerate().filter_map(obstacle).collect();
        Ok(Self { fixed_tags, blend_tables, obstacles })
    }

    /// Adds what stands in the way to `findings`.
    pub(super) fn check(
        &self,
        level: &Level,
        source: &Source,
        findings: &mut Vec<Finding>,
    ) -> Result<()> {
        findings.extend(self.obstacles.iter().map(Finding::error));
        if level.has_fragglescript()? {
            findings.push(Finding::error("it has FraggleScript, which may name any line or tag"));
        }
        for (index, line, _) in source.specials().filter(|(.., it)| it.is(&["TranslucentLine"])) {
            if let Some(name) = source.side(line.front).map(|side| side.middle.short())
                && self.blend_tables.contains(&name)
            {
                let message = format!("it blends by the table {name}, as only Doom format can");
                findings.push(line_loss(index, message));
            }
        }
        Ok(())
    }
}
