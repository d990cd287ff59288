use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Data, Finding, Format, FormatInfo, FormatOption,
    Limit, Reference, Result, ShortName,
    json::{self, Json, json},
};
use lumpkit_lexer::{Game, Lines};

use crate::{Statement, TerrainText, check, keywords::Shape, model, references, write};

/// The codec of TERRAIN and VTERRAIN. Its checks heed the options `engine` and `game`.
#[derive(Debug, Clone, Copy)]
pub struct Terrain;

const OPTIONS: &[FormatOption] = &[
    FormatOption::one_of(
        "engine",
        &["gzdoom", "k8vavoom", "zdoom"],
        "Also report what this engine rejects",
    ),
    Game::OPTION,
];

impl Format for Terrain {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("terrain", "Splashes, terrains and bootprints").text().with_options(OPTIONS)
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let is_named = lump.is_named("TERRAIN") || lump.is_named("VTERRAIN");
        Confidence::Named.when(is_named, "is called TERRAIN or VTERRAIN").or_else(|| {
            Confidence::Shape
                .when(lump.is_loose && looks_like_terrain(lump), "begins as TERRAIN does")
        })
    }

    fn is_cumulative(&self, _name: ShortName) -> bool {
        true
    }

    fn references(
        &self,
        _: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        context.limits().check(Limit::LumpSize, lump.len())?;
        Ok(references::of(&TerrainText::parse(&lump.bytes()?), context))
    }
}

fn looks_like_terrain(file: &Candidate<'_>) -> bool {
    let nodes = TerrainText::parse(file.head).nodes;
    let says_so =
        || file.path.is_some_and(|path| path.to_lump_name().to_text().contains("TERRAIN"));
    // Comments may fill the whole head, and prose may begin with "Floor" or "Terrain".
    let Some(first) = nodes.first() else { return says_so() };
    match first.shape() {
        Some(Shape::Floor | Shape::Default) => {
            nodes.get(1).is_none_or(|next| next.keyword.is_some()) && first.problems.is_empty()
        }
        Some(Shape::If(_) | Shape::FloorGlob) => true,
        _ => first.body.as_ref().is_some_and(|body| body.open.is_some()),
    }
}

impl Codec for Terrain {
    type Value = TerrainText;

    fn decode(&self, bytes: &[u8], _context: &Context<'_>) -> Result<TerrainText> {
        Ok(TerrainText::parse(bytes))
    }

    fn encode(&self, document: &TerrainText, _context: &Context<'_>) -> Result<Vec<u8>> {
        Ok(document.to_bytes())
    }

    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        check::lump(bytes, context).unwrap_or_else(|error| vec![error.into()])
    }

    fn summarise(&self, document: &TerrainText, _context: &Context<'_>) -> Result<Json> {
        let lines = Lines::of(&document.to_bytes());
        let rows = document.statements()?.into_iter().zip(&document.nodes).map(|(statement, node)| {
            let details = match &statement {
                Statement::AssignTerrain(all) | Statement::AssignBootprint(all) => all.flats.join(" "),
                _ => write::body(&statement).map(|(_, body)| model::describe(body)).unwrap_or_default(),
            };
            let line = lines.number(node.key.span().start);
            Ok(json!({"line": line, "statement": write::head(&statement)?, "properties": details}))
        });
        rows.collect()
    }

    fn update(&self, mut document: TerrainText, edited: Json) -> Result<TerrainText> {
        document.update(&json::from_json::<Vec<Statement>>(edited)?)?;
        Ok(document)
    }

    fn set(&self, mut document: TerrainText, key: &str, new: Option<&str>) -> Result<TerrainText> {
        if key.starts_with(|first: char| first.is_ascii_digit()) {
            let mut edited = json::to_json(&document)?;
            json::set(&mut edited, key, new)?;
            return self.update(document, edited);
        }
        document.set(key, new)?;
        Ok(document)
    }
}
