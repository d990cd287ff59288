//! Spells statements as tidy text.

use lumpkit_core::{Error, Result, ResultExt, text::Printable};
use lumpkit_lexer::{nearest, quote, word_or_quote};

use crate::{
    Assignment, Definition, Properties, Statement, Value,
    keywords::{Block, Keyword, Shape},
};

pub(crate) const INDENT: &str = "    ";

/// A blank line sets each block off from its neighbours.
pub(crate) fn statements(statements: &[Statement]) -> Result<String> {
    let (mut out, mut was_block) = (String::new(), false);
    for (index, item) in statements.iter().enumerate() {
        let text = statement(item).within(format_args!("statement {index}"))?;
        let is_block = text.contains('\n');
        if index > 0 && (is_block || was_block) {
            out.push('\n');
        }
        out.extend([&text, "\n"]);
        was_block = is_block;
    }
    Ok(out)
}

pub(crate) fn statement(statement: &Statement) -> Result<String> {
    let head = head(statement)?;
    let lines = match statement {
        Statement::AssignTerrain(assignment) | Statement::AssignBootprint(assignment) => {
            lines(Block::Assignment, "flat", &Value::Patterns(assignment.flats.clone()))?
        }
        _ => match body(statement) {
            Some((block, properties)) => block_lines(block, properties)?,
            None => return Ok(head),
        },
    };
    Ok(braced(&head, &lines))
}

/// The properties of a statement that has some, and the block that they stand in.
pub(crate) fn body(statement: &Statement) -> Option<(Block, &Properties)> {
    match statement {
        Statement::Splash(definition) => Some((Block::Splash, &definition.properties)),
        Statement::Terrain(definition) => Some((Block::Terrain, &definition.properties)),
        Statement::Bootprint(definition) => Some((Block::Bootprint, &definition.properties)),
        Statement::DefaultTerrain { properties, .. } => {
            Some((Block::Terrain, properties.as_ref()?))
        }
        Statement::K8vavoom { properties } => Some((Block::Switches, properties)),
        _ => None,
    }
}

/// A statement without its body.
pub(crate) fn head(statement: &Statement) -> Result<String> {
    let named = |keyword: &str, name: &str| Ok(format!("{keyword} {}", word_or_quote(name)?));
    let defined = |keyword, Definition { name, modify, .. }: &Definition| {
        Ok(named(keyword, name)? + if *modify { " modify" } else { "" })
    };
    match statement {
        Statement::Splash(definition) => defined("splash", definition),
        Statement::Terrain(definition) => defined("terrain", definition),
        Statement::Bootprint(definition) => defined("bootprint", definition),
        Statement::Floor { flat, terrain, optional } => {
            // An engine would take a flat of that name for the keyword.
            let is_optional = *optional || flat.eq_ignore_ascii_case("optional");
            named(&named(if is_optional { "floor optional" } else { "floor" }, flat)?, terrain)
        }
        Statement::FloorGlob { flat, terrain } => {
            named(&format!("floorglob {}", quote(flat)?), terrain)
        }
        Statement::DefaultTerrain { name, .. } => named("defaultterrain", name),
        Statement::AssignTerrain(Assignment { name, .. }) => named("assign_terrain", name),
        Statement::AssignBootprint(Assignment { name, .. }) => named("assign_bootprint", name),
        Statement::If { game } => Ok(format!("if{game}")),
        Statement::EndIf => Ok("endif".into()),
        Statement::K8vavoom { .. } => Ok("k8vavoom".into()),
    }
}

pub(crate) fn braced(head: &str, lines: &[String]) -> String {
    let lines = lines.iter().flat_map(|text| text.lines());
    format!("{head}\n{{\n{}}}", lines.flat_map(|line| [INDENT, line, "\n"]).collect::<String>())
}

fn block_lines(block: Block, properties: &Properties) -> Result<Vec<String>> {
    let each = properties.iter().map(|(key, value)| lines(block, key, value));
    Ok(each.collect::<Result<Vec<_>>>()?.concat())
}

pub(crate) fn keyword(block: Block, key: &str) -> Result<&'static Keyword> {
    block.find(key).ok_or_else(|| {
        let error =
            Error::invalid(format_args!("`{}` is no {} keyword", Printable(key), block.noun()));
        match nearest(key, block.names()) {
            Some(near) => error.advise(format_args!("did you mean `{near}`?")),
            None => error,
        }
    })
}

/// The lines that give a property its value: none for a flag that is off, one for each pattern.
pub(crate) fn lines(block: Block, key: &str, value: &Value) -> Result<Vec<String>> {
    let Keyword { name, shape, .. } = *keyword(block, key)?;
    let wrong =
        || Error::invalid(format_args!("`{name}` takes {}, not `{value}`", expected(shape)));
    let number = |number: f64| number.is_finite().then(|| number.to_string()).ok_or_else(wrong);
    let arguments = match (shape, value) {
        (Shape::Flag, Value::Flag(is_on)) => return Ok(Vec::from_iter(is_on.then(|| name.into()))),
        (Shape::Group(inner), Value::Block(properties)) => {
            return Ok(vec![braced(name, &block_lines(inner, properties)?)]);
        }
        (Shape::Glob, Value::Patterns(patterns)) => {
            return patterns.iter().map(|glob| Ok(format!("{name} {}", quote(glob)?))).collect();
        }
        (Shape::Integer | Shape::Float | Shape::Alpha, Value::Integer(whole)) => whole.to_string(),
        (Shape::Float | Shape::Alpha, &Value::Number(fraction)) => number(fraction)?,
        (Shape::Glob, Value::Text(pattern)) => quote(pattern)?,
        (Shape::Name | Shape::Shade, Value::Text(text)) => word_or_quote(text)?,
        (Shape::Shade, _) => format!("flatpic maxout {}", value.maxout().ok_or_else(wrong)?),
        (Shape::Time, Value::Text(word)) if word.eq_ignore_ascii_case("default") => word.clone(),
        (Shape::Time, &Value::Range([a, b])) => format!("{} {}", number(a)?, number(b)?),
        (Shape::Alpha, &Value::Range([a, b])) => format!("random {} {}", number(a)?, number(b)?),
        _ => return Err(wrong()),
    };
    Ok(vec![format!("{name} {arguments}")])
}

fn expected(shape: Shape) -> &'static str {
    match shape {
        Shape::Flag => "true or false",
        Shape::Integer => "a whole number",
        Shape::Float => "a number",
        Shape::Time => "`default` or two numbers",
        Shape::Alpha => "one number, or two for a random range",
        Shape::Shade => "a colour, `fromdecal` or `flatpic`",
        Shape::Glob => "patterns",
        Shape::Group(_) => "a block of keys",
        _ => "a name",
    }
}
