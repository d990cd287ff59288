//! The animations and switches that engines have when no ANIMATED or SWITCHES lump is loaded.

use lumpkit_core::{
    Context, Need, Reference, ReferenceKind, Relation,
    load::{Family, Game},
};

/// Each game's animated flats and textures. An animation is a first name and a last.
const ANIMATIONS: [(&str, &str, &str); 3] = [
    (
        "doom",
        "NUKAGE1 NUKAGE3  FWATER1 FWATER4  SWATER1 SWATER4  LAVA1 LAVA4  BLOOD1 BLOOD3
        RROCK05 RROCK08  SLIME01 SLIME04  SLIME05 SLIME08  SLIME09 SLIME12",
        "BLODGR1 BLODGR4  SLADRIP1 SLADRIP3  BLODRIP1 BLODRIP4  FIREWALA FIREWALL  GSTFONT1 GSTFONT3
        FIRELAV3 FIRELAVA  FIREMAG1 FIREMAG3  FIREBLU1 FIREBLU2  ROCKRED1 ROCKRED3  BFALL1 BFALL4
        SFALL1 SFALL4  WFALL1 WFALL4  DBRAIN1 DBRAIN4",
    ),
    (
        "heretic",
        "FLTWAWA1 FLTWAWA3  FLTSLUD1 FLTSLUD3  FLTTELE1 FLTTELE4  FLTFLWW1 FLTFLWW3
        FLTLAVA1 FLTLAVA4  FLATHUH1 FLATHUH4",
        "LAVAFL1 LAVAFL3  WATRWAL1 WATRWAL3",
    ),
    (
        "strife",
        "F_SCANR1 F_SCANR4  F_SCANR5 F_SCANR8  F_WATR01 F_WATR03  F_PWATR1 F_PWATR3
        P_VWATR1 F_VWATR3  F_HWATR1 F_HWATR3  F_TELE1 F_TELE2  F_FAN1 F_FAN2  F_CONVY1 F_CONVY2
        F_RDALN1 F_RDALN4",
        "SCAN01 SCAN04  SCAN05 SCAN08  SWTRMG01 SWTRMG03  COMP01 COMP04  COMP05 COMP08
        COMP09 COMP12  COMP13 COMP16  COMP17 COMP20  COMP21 COMP24  COMP25 COMP28  COMP29 COMP32
        COMP33 COMP37  COMP38 COMP41  COMP42 COMP49  BRKGRY13 BRKGRY16  BRNSCN01 BRNSCN04
        CONCRT09 CONCRT12  CONCRT22 CONCRT25  WALPMP01 WALPMP02  WALTEK16 WALTEK17
        FORCE01 FORCE04  FORCE05 FORCE08  FAN01 FAN02",
    ),
];

/// What follows SW1 and SW2 in the names of Doom's switches, and in those that Doom II adds.
const SWITCHES: &str = "\
    BRCOM BRN1 BRN2 BRNGN BROWN COMM COMP DIRT EXIT GRAY GRAY1 METAL PIPE SLAD STARG STON1 STON2 \
    STONE STRTN BLUE CMT GARG GSTON HOT LION SATYR SKIN VINE WOOD";
const DOOM2_SWITCHES: &str = "PANEL ROCK MET2 WDMET BRIK MOD1 ZIM STON6 TEK MARB SKULL";

/// Chex Quest runs on Doom's program.
fn program_of(game: &Game) -> &'static str {
    if game.kind() == "chex" { "doom" } else { game.kind() }
}

/// Those of the game that the context names, or else of every game.
pub(crate) fn animations(context: &Context<'_>) -> Vec<Reference> {
    let (game, mut runs) = (context.game().as_ref().map(program_of), Vec::new());
    for (_, flats, textures) in ANIMATIONS.iter().filter(|it| game.is_none_or(|game| game == it.0))
    {
        for (kind, table) in [(ReferenceKind::Flat, flats), (ReferenceKind::Texture, textures)] {
            let names: Vec<_> = table.split_whitespace().collect();
            let run =
                |ends: &[&str]| Reference::new(kind, ends[0], Relation::AnimatesTo(ends[1].into()));
            runs.extend(names.chunks_exact(2).map(|ends| run(ends).with_need(Need::Optional)));
        }
    }
    runs.into_iter().enumerate().map(|(number, run)| run.in_part(number)).collect()
}

const HERETIC_SWITCHES: [[&str; 2]; 2] = [["SW1OFF", "SW1ON"], ["SW2OFF", "SW2ON"]];

/// Those of the game that the context names, or else of Doom II and Heretic. The original Doom
/// stops unless it finds every one.
pub(crate) fn switches(context: &Context<'_>) -> Vec<Reference> {
    let game = context.game();
    let may_play = |kind| game.as_ref().is_none_or(|game| program_of(game) == kind);
    let is_first_doom = game.as_ref().is_some_and(|it| it.is_first_doom() || it.kind() == "chex");
    let stops = context.family() == Some(Family::Vanilla) && game.is_some() && may_play("doom");
    let need = if stops { Need::Required } else { Need::Optional };

    let doom = SWITCHES.split(' ').chain(DOOM2_SWITCHES.split(' ').filter(|_| !is_first_doom));
    let doom = doom.filter(|_| may_play("doom")).map(|it| [1, 2].map(|n| format!("SW{n}{it}")));
    let heretic = HERETIC_SWITCHES.iter().filter(|_| may_play("heretic"));
    let halves = |(number, pair): (usize, [String; 2])| {
        let half = |name| Reference::new(ReferenceKind::Texture, name, Relation::Uses);
        pair.map(|name| half(name).with_need(need).in_part(number))
    };
    doom.chain(heretic.map(|pair| pair.map(String::from))).enumerate().flat_map(halves).collect()
}
