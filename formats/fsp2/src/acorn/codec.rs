use std::collections::{BTreeMap, HashMap};

use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Content, Context, Editable, Error, Finding, Format,
    FormatInfo, Name, Result, ResultExt, Side,
    json::{Json, json},
    records::{NameField, read_at},
};
use lumpkit_indexed::{Png, rgba_to_png};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, percent_encode};

use super::{AcornSprite, Header, SpriteFile};

/// The codec of Acorn sprite files. The editable form is a folder with a PNG for each sprite.
#[derive(Debug, Clone, Copy)]
pub struct Acorn;

/// The manifest's key for the file as exported, which gives unedited sprites their order, modes
/// and palettes back.
const EXPORTED: &str = "exported";

const UNSAFE_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'!');

/// RISC OS ignores the case of sprite names.
fn key(name: NameField<12>) -> Vec<u8> {
    name.name().to_ascii_lowercase()
}

impl Format for Acorn {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("acorn-sprites", "Acorn RISC OS sprite file")
            .with_extension("ff9")
            .with_keys(&[EXPORTED])
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let is_named = lump.has_extension("ff9")
            || lump.path.is_some_and(|path| path.as_bytes().ends_with(b",ff9"));
        let gives_size = |header: Header| {
            header.count > 0 && u64::from(header.end) == lump.len + 4 && header.fits(lump.len)
        };
        let has_header = lump.head.len() >= 12 && read_at(lump.head, 0).is_ok_and(gives_size);
        Confidence::Named
            .when(is_named, "has the file type ff9")
            .or(Confidence::Shape.when(has_header, "has a header that gives its size"))
    }
}

impl Codec for Acorn {
    type Value = SpriteFile;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<SpriteFile> {
        SpriteFile::read(bytes)
    }

    fn encode(&self, file: &SpriteFile, _: &Context<'_>) -> Result<Vec<u8>> {
        file.to_bytes()
    }

    fn export(&self, file: &SpriteFile, context: &Context<'_>) -> Result<Editable> {
        let mut files = BTreeMap::new();
        for sprite in &file.sprites {
            let (width, colours) = sprite.to_rgba(context.limits()).within(sprite.name)?;
            let name = format!("{}.png", percent_encode(&key(sprite.name), UNSAFE_IN_PATHS));
            if sprite.name.name().is_empty() || files.contains_key(&name) {
                let message = format!("the name `{}` does not tell one sprite apart", sprite.name);
                return Err(Error::malformed(message));
            }
            files.insert(name, rgba_to_png(width, &colours)?);
        }
        let mut editable = Editable::folder(files);
        editable.properties.set(EXPORTED, file.to_bytes()?);
        Ok(editable)
    }

    fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<SpriteFile> {
        let Content::Folder(files) = &editable.content else {
            return Err(Error::invalid("an Acorn sprite file is made from a folder of PNG files"));
        };
        let exported = match &*editable.properties.bytes(EXPORTED)? {
            [] => SpriteFile::default(),
            bytes => SpriteFile::read(bytes).within(EXPORTED)?,
        };
        let places: HashMap<_, _> =
            exported.sprites.iter().map(|it| key(it.name)).zip(0..).collect();
        let mut sprites = BTreeMap::new();
        for (path, file) in files.iter().map(|(path, file)| (Name::from(path.as_str()), file)) {
            if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(b"png")) {
                continue;
            }
            let name: Vec<_> = percent_decode(path.stem()).collect();
            let name = NameField::new(name.to_ascii_lowercase()).within(&path)?;
            let place = places.get(name.name()).copied().unwrap_or(usize::MAX);
            let sprite = import_sprite(name, file, exported.sprites.get(place), context);
            if sprites.insert((place, key(name)), sprite.within(&path)?).is_some() {
                return Err(Error::invalid(format_args!("two pictures are called `{name}`")));
            }
        }
        Ok(SpriteFile { sprites: sprites.into_values().collect(), ..exported })
    }

    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        let fault = |it: &AcornSprite| it.to_rgba(context.limits()).within(it.name).err();
        match SpriteFile::read(bytes) {
            Ok(file) => file.sprites.iter().filter_map(fault).map(Finding::from).collect(),
            Err(error) => vec![error.into()],
        }
    }

    fn summarise(&self, file: &SpriteFile, _: &Context<'_>) -> Result<Json> {
        let row = |sprite: &AcornSprite| {
            let (width, height) = sprite.size().ok().unzip();
            json!({
                "name": sprite.name,
                "width": width,
                "height": height,
                "bits": sprite.depth().ok(),
                "mode": sprite.mode,
            })
        };
        Ok(file.sprites.iter().map(row).collect())
    }

    fn compare(&self, old: Side<'_, SpriteFile>, new: Side<'_, SpriteFile>) -> Result<Vec<String>> {
        let (old, new) = (&old.value.sprites, &new.value.sprites);
        let mut unseen: BTreeMap<_, _> = new.iter().map(|it| (key(it.name), it)).collect();
        let change = |sprite: &AcornSprite| match unseen.remove(&key(sprite.name)) {
            Some(new) => (new != sprite).then(|| format!("{}: changed", sprite.name)),
            None => Some(format!("{}: removed", sprite.name)),
        };
        let changes: Vec<_> = old.iter().filter_map(change).collect();
        Ok(changes
            .into_iter()
            .chain(unseen.values().map(|it| format!("{}: added", it.name)))
            .collect())
    }
}

fn import_sprite(
    name: NameField<12>,
    file: &[u8],
    exported: Option<&AcornSprite>,
    context: &Context<'_>,
) -> Result<AcornSprite> {
    let png = Png::read(file, context.limits())?;
    let mut colours = png.to_rgba();
    colours.iter_mut().filter(|colour| colour[3] == 0).for_each(|colour| *colour = [0; 4]);
    let picture = (png.width(), colours);
    if let Some(exported) = exported
        && exported.to_rgba(context.limits())? == picture
    {
        return Ok(exported.clone());
    }
    let sprite = AcornSprite::from_rgba(name, picture.0, &picture.1)?;
    if let Some(old) = exported.map(|it| it.mode).filter(|&old| old != sprite.mode) {
        context.note(format_args!("`{name}` goes from mode &{old:X} to &{:X}", sprite.mode));
    }
    Ok(sprite)
}
