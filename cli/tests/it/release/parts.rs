//! A tiny game, and ways to write and read what is made for it.

use lumpkit::formats::texture::{Animated, Pnames, Switches, TextureList, Textures};
use lumpkit_core::{AnyCodec, Archive, Codec, Editable, Lump, Scope};
use lumpkit_map::{Record, Sector, Sidedef};
use lumpkit_wad::Wad;

use crate::{
    loading::pieces::{between, flat, lump, picture, room},
    support::Sandbox,
};

/// The game's textures, each as `NAME:PATCH`.
pub(super) const STOCK: &str = "AASHITTY:WALL SKY1:WALL STARTAN2:WALL SW1COMP:WALL SW2COMP:WALL";

fn imported(codec: &dyn AnyCodec, text: &str, scope: &Scope) -> Vec<u8> {
    codec.import_lump(&Editable::file("txt", text.into()), &scope.context()).unwrap()
}

/// TEXTURE1 and PNAMES for textures that are each written as `NAME:PATCH`.
pub(super) fn lists(textures: &str) -> Vec<Lump> {
    let define = |it: &str| format!("{} 0 0\n", it.replace(':', " 64 64\n* "));
    let (text, scope) = (String::from_iter(textures.split(' ').map(define)), Scope::default());
    vec![lump("TEXTURE1", imported(&Textures, &text, &scope)), scope.amendments().remove(0)]
}

/// ANIMATED and SWITCHES, from the text of both.
pub(super) fn tables(text: &str) -> Vec<Lump> {
    let table = |name, codec: &dyn AnyCodec| lump(name, imported(codec, text, &Scope::default()));
    vec![table("ANIMATED", &Animated), table("SWITCHES", &Switches)]
}

pub(super) fn patches(names: &str, colour: u8) -> Vec<Lump> {
    between("PP_START", "PP_END", names.split(' ').map(|name| lump(name, picture(colour))))
}

pub(super) fn flats(names: &str, colour: u8) -> Vec<Lump> {
    between("FF_START", "F_END", names.split(' ').map(|name| flat(name, colour)))
}

/// A room with these walls and this floor.
pub(super) fn map(name: &str, wall: &str, floor: &str) -> Vec<Lump> {
    let mut lumps = room(name, wall, &[]);
    let sectors = lumps.iter_mut().find(|lump| lump.name.is("SECTORS")).unwrap();
    let mut all = Sector::read_all(&sectors.data.bytes().unwrap()).unwrap();
    all[0].floor_flat = lumpkit_sketch::name(floor);
    sectors.data = Sector::write_all(&all).unwrap().into();
    lumps
}

/// A sandbox with `game.wad`.
pub(super) fn with_game() -> Sandbox {
    let palette = lump("PLAYPAL", Vec::from_iter((0..=255).flat_map(|grey| [grey; 3])));
    let game = [vec![palette], lists(STOCK), patches("WALL", 1), flats("CEIL3_5 GOO1 F_SKY1", 1)];
    let mut archive = Archive::with_lumps(&Wad, game.concat());
    Wad::mark_as_iwad(&mut archive);
    let sandbox = Sandbox::new();
    sandbox.write("game.wad", archive.to_bytes().unwrap());
    sandbox
}

impl Sandbox {
    pub(super) fn write_wad<const N: usize>(&self, name: &str, groups: [Vec<Lump>; N]) {
        self.write(name, crate::loading::pieces::wad(groups.concat()));
    }

    /// An archive's textures, as `lists` takes them.
    pub(super) fn textures(&self, archive: &str) -> String {
        let list: TextureList = self.open(archive).value("TEXTURE1").unwrap();
        let spell = |it: &lumpkit::formats::texture::Texture| {
            format!("{}:{}", it.name, it.patches[0].name.unwrap())
        };
        Vec::from_iter(list.textures.iter().map(spell)).join(" ")
    }

    pub(super) fn patch_names(&self, archive: &str) -> String {
        let names: <Pnames as Codec>::Value = self.open(archive).value("PNAMES").unwrap();
        Vec::from_iter(names.iter().map(ToString::to_string)).join(" ")
    }

    /// The texture on a map's first wall.
    pub(super) fn wall(&self, archive: &str, map: &str) -> String {
        let sides: Vec<Sidedef> = self.open(archive).value(&format!("{map}/SIDEDEFS")).unwrap();
        sides[0].middle.to_string()
    }

    pub(super) fn lump(&self, archive: &str, selector: &str) -> Vec<u8> {
        let document = self.open(archive);
        let (route, index) = document.select_lump(selector).unwrap();
        document.follow(&route).unwrap().entry(index).read().unwrap().into()
    }
}
