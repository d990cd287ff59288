use lumpkit_core::{
    Candidate, Claim, Codec, Context, Data, Editable, Finding, Format, FormatInfo, FormatOption,
    Need, Preview, Reference, ReferenceKind, Relation, Result, ShortName, Side, Stage,
    json::{Json, json},
    load::{GroupRule, LumpGroup},
    records::NameField,
};

use crate::{
    Layout, Patch, Texture, TextureList, binary, check, claim_lump, claim_text, compose, deutex,
    keyed::{self, change},
    pnames::Numbering,
    words_of,
};

/// The codec of TEXTURE1 and TEXTURE2. Its editable form is a DeuTex texture file.
#[derive(Debug, Clone, Copy)]
pub struct Textures;

fn is_named(lump: &Candidate<'_>) -> bool {
    lump.is_named("TEXTURE1") || lump.is_named("TEXTURE2")
}

/// The highest index of a patch that has no name.
fn unnamed(list: &TextureList) -> Option<u16> {
    let patches = list.textures.iter().flat_map(|texture| &texture.patches);
    patches.filter(|patch| patch.name.is_none()).filter_map(|patch| patch.index).max()
}

impl Format for Textures {
    fn info(&self) -> FormatInfo {
        const OPTIONS: &[FormatOption] =
            &[FormatOption::one_of("game", &["doom", "strife"], "Whose layout a new list has")];
        FormatInfo::new("texture", "Wall textures: TEXTURE1 and TEXTURE2")
            .with_stage(Stage::Amends)
            .with_options(OPTIONS)
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        claim_lump(is_named(lump), lump)
    }

    fn groups(&self) -> &'static [LumpGroup] {
        const { &[LumpGroup::new(&["TEXTURE1", "TEXTURE2"], GroupRule::LastOfEachFile)] }
    }

    fn retain_parts(
        &self,
        _: ShortName,
        lump: &[u8],
        is_kept: &dyn Fn(usize) -> bool,
        context: &Context<'_>,
    ) -> Result<Vec<u8>> {
        let mut list = self.decode(lump, context)?;
        crate::retain(&mut list.textures, is_kept);
        self.encode(&list, context)
    }

    fn references(
        &self,
        name: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        let list = crate::decoded(self, lump, context)?;
        let (starts, mut references) = (binary::starts(&lump.bytes()?)?, Vec::new());
        for (index, (texture, start)) in list.textures.iter().zip(starts).enumerate() {
            let Texture { width, height, flags, scale_x, scale_y, patches, .. } = texture;
            let patch = |it: &Patch| (it.name.map(|name| name.short()).ok_or(it.index), it.x, it.y);
            let parts: Vec<_> = patches.iter().map(patch).collect();
            let relation = match index == 0 && name == "TEXTURE1" {
                true => Relation::Reserves,
                false => Relation::Defines(format!(
                    "{:?}",
                    (width, height, flags, scale_x, scale_y, parts)
                )),
            };
            let defined = Reference::new(ReferenceKind::Texture, texture.name.short(), relation);
            // A patch's name is in PNAMES, so it has no span here.
            let used = |name: NameField| {
                Reference::new(ReferenceKind::Patch, name.short(), Relation::Uses)
            };
            let own = [defined.spanning(start as usize..start as usize + 8)].into_iter();
            let own = own.chain(patches.iter().filter_map(|it| it.name).map(used));
            // Its own check reports what is missing or repeated.
            let own = own.map(|it| it.with_need(Need::Optional));
            references.extend(own.map(|it| it.in_record("texture", index).in_part(index)));
        }
        Ok(references)
    }
}

impl Codec for Textures {
    type Value = TextureList;

    fn decode(&self, bytes: &[u8], context: &Context<'_>) -> Result<TextureList> {
        let numbering = Numbering::of(context)?;
        let list = binary::read(bytes, &numbering)?;
        if numbering.found.is_none() && unnamed(&list).is_some() {
            let note = Finding::note("there is no PNAMES, so patches are numbered");
            context.tell_once(note.suggest("for names give {option base}"));
        }
        Ok(list)
    }

    fn encode(&self, list: &TextureList, context: &Context<'_>) -> Result<Vec<u8>> {
        let mut numbering = Numbering::of(context)?;
        let lump = binary::write(list, &mut numbering)?;
        numbering.save(unnamed(list), context)?;
        Ok(lump)
    }

    fn export(&self, list: &TextureList, context: &Context<'_>) -> Result<Editable> {
        Numbering::remember_borrowed(context);
        Ok(Editable::file("txt", deutex::write(list).into_bytes()))
    }

    fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<TextureList> {
        let is_strife = context.option("game").is_some_and(|it| it.eq_ignore_ascii_case("strife"));
        deutex::read(words_of(editable)?, if is_strife { Layout::Strife } else { Layout::Doom })
    }

    fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
        claim_text(is_named(file), file)
    }

    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        check::textures(bytes, context).unwrap_or_else(|error| vec![error.into()])
    }

    fn summarise(&self, list: &TextureList, _: &Context<'_>) -> Result<Json> {
        let row = |Texture { name, width, height, patches, .. }: &Texture| {
            let patches: Vec<_> = patches.iter().map(Patch::to_string).collect();
            json!({ "name": name, "width": width, "height": height, "patches": patches.join("; ") })
        };
        let rows: Json = list.textures.iter().map(row).collect();
        Ok(json!({ "layout": list.layout, "textures": rows }))
    }

    fn preview(&self, list: &TextureList, context: &Context<'_>) -> Result<Vec<Preview>> {
        compose::previews(list, context)
    }

    fn compare(
        &self,
        old: Side<'_, TextureList>,
        new: Side<'_, TextureList>,
    ) -> Result<Vec<String>> {
        let (old, new) = (old.value, new.value);
        let layout = change("layout", old.layout.as_str(), new.layout.as_str());
        Ok(layout.into_iter().chain(keyed::compare(&old.textures, &new.textures)).collect())
    }

    fn combine(
        &self,
        earlier: TextureList,
        later: TextureList,
    ) -> Option<(TextureList, Vec<String>)> {
        let layout = if later.textures.is_empty() { earlier.layout } else { later.layout };
        let (textures, overridden) = keyed::combine(&earlier.textures, &later.textures);
        Some((TextureList { layout, textures }, overridden))
    }
}
