//! What one engine makes of one statement, leaving aside the names that it refers to.

use std::ops::{Range, RangeInclusive};

use lumpkit_core::Finding;
use lumpkit_lexer::{Kind, Mark};

use crate::{
    Engine, Value,
    glob::Glob,
    keywords::{Block, Keyword, Shape},
    model, parse, shade,
    tree::Node,
};

pub(crate) fn mark(mark: Mark, span: Range<usize>, engine: Engine) -> Option<Finding> {
    let lacks = |what| Some(Finding::error(format_args!("{engine} has no {what}")));
    let finding = match (mark, engine) {
        (Mark::NestingComment, Engine::GzDoom | Engine::ZDoom) => lacks("`/+ +/` comments"),
        (Mark::SingleQuotes, Engine::GzDoom | Engine::ZDoom) => lacks("strings in single quotes"),
        (Mark::Region, Engine::K8Vavoom) => lacks("`#region` lines"),
        _ => mark.mistake(),
    };
    Some(finding?.spanning(span))
}

/// Checks a node and all below it.
pub(crate) fn node(node: &Node, block: Block, engine: Engine, findings: &mut Vec<Finding>) {
    findings.extend(node.problems.iter().cloned());
    let mut inner_engine = engine;
    if let Some(keyword) = node.keyword {
        if keyword.engines.contains(&engine) {
            findings.extend(form(node, keyword, block, engine));
            findings
                .extend(range(node, keyword, engine).map(|found| found.spanning(node.head_span())));
        } else {
            findings.push(rejected(keyword, engine).spanning(node.key.span()));
            // One error is enough for a whole block that is meant for another engine.
            inner_engine = keyword.engines.first().copied().unwrap_or(engine);
        }
    }
    if let Some(body) = &node.body {
        body.nodes.iter().for_each(|child| self::node(child, body.block, inner_engine, findings));
        let may_end_text = engine.is_vavoom()
            && matches!(body.block, Block::Splash | Block::Terrain | Block::Extension);
        if body.close.is_none() && node.problems.is_empty() {
            let mut finding = parse::never_closed(node);
            if may_end_text {
                finding.severity = lumpkit_core::Severity::Warning;
            }
            findings.push(finding);
        }
    }
}

fn rejected(keyword: &Keyword, engine: Engine) -> Finding {
    let rejected = Finding::error(format_args!("{engine} rejects `{}`", keyword.name));
    let help = match (keyword.name, keyword.engines, engine) {
        ("notliquid", ..) => "its manual has this spelling, but it takes only `notliqid`",
        (_, [], _) => "it was retired in 2021",
        ("walkingsteptime" | "runningsteptime", _, Engine::GzDoom) => {
            "since 4.14 it takes `walksteptics` and `runsteptics`, at 35 tics a second"
        }
        ("walkingsteptime" | "runningsteptime", ..) => "move it into a `k8vavoom` block",
        (_, [owner, ..], _) => {
            let foreign = rejected.with_help(format_args!("it is {owner}'s"));
            return foreign.suggest("{command terrain export} translates it");
        }
    };
    rejected.with_help(help)
}

/// The forms of a keyword that the engine does not take, or not as meant.
fn form(node: &Node, keyword: &Keyword, block: Block, engine: Engine) -> Option<Finding> {
    let (first, last) = (node.operands().first()?, node.operands().last()?);
    let rejects = |what| Finding::error(format_args!("{engine} rejects {what}"));
    let takes_number = matches!(keyword.shape, Shape::Integer | Shape::Shade);
    Some(match (keyword.shape, engine) {
        _ if !node.problems.is_empty() => return None,
        (Shape::Definition(Block::Splash), Engine::K8Vavoom) => {
            rejects("`modify` on a splash").spanning(node.modifier()?.span())
        }
        (Shape::Definition(Block::Bootprint), _) if first.is("none") || first.is("") => {
            rejects("this name for a bootprint").spanning(first.span())
        }
        (Shape::Default, Engine::GzDoom | Engine::ZDoom) if node.body.is_some() => {
            let finding = rejects("a body after `defaultterrain`");
            finding.with_help("define the terrain first").spanning(node.head_span())
        }
        (Shape::Floor, Engine::K8Vavoom) if first.text().len() > 8 => {
            Finding::warning("k8vavoom reads only 8 characters of this name").spanning(first.span())
        }
        (Shape::Glob | Shape::FloorGlob, _) if Glob::new(&first.text()).is_none() => {
            Finding::warning("this pattern has an unfinished `[` or `\\`").spanning(first.span())
        }
        (Shape::FloorGlob, _) => Finding::warning("`floorglob` is obsolete")
            .with_help("use `assign_terrain`")
            .spanning(node.key.span()),
        (_, Engine::K8Vavoom) if takes_number && last.is("MAXINT") => {
            rejects("`MAXINT`").spanning(last.span())
        }
        _ if last.starts_line()
            && last.kind() == Kind::Word
            && block.find_token(last).is_some() =>
        {
            Finding::warning(format_args!(
                "`{}` takes the `{last}` below it as its value",
                node.key
            ))
            .spanning(node.key.span())
        }
        _ => return None,
    })
}

/// Values that the engine takes, and then does not use as written.
fn range(node: &Node, keyword: &Keyword, engine: Engine) -> Option<Finding> {
    let (name, value) = (keyword.name, model::value(node)?);
    let numbers = match value {
        Value::Range(ends) => ends.to_vec(),
        _ => Vec::from_iter(value.as_number().or(value.maxout().map(f64::from))),
    };
    let (allowed, wording): (RangeInclusive<f64>, _) = match name {
        "shade" if numbers.is_empty() => return shade::problem(value.as_text()?),
        "shade" => (0.0..=255.0, "from 0 to 255"),
        _ if name == "translucent" || name.ends_with("volume") => (0.0..=1.0, "from 0 to 1"),
        _ if name.ends_with("shift") && numbers == [255.0] && !engine.is_vavoom() => return None,
        _ if name.ends_with("shift") => (-1.0..=30.0, "from -1, for no movement, to 30"),
        "damageamount" | "chunkbasezvel" | "smallclip" | "footclip" => return None,
        _ => (0.0..=f64::MAX, "of 0 or more"),
    };
    let message = match numbers[..] {
        _ if !numbers.iter().all(|number| allowed.contains(number)) => {
            format!("`{name}` is out of range: it takes values {wording}")
        }
        [least, most] if least > most => format!("the ends of this `{name}` range are reversed"),
        [mask] if name == "damagetimemask" && engine != Engine::GzDoom && !is_mask(mask as i32) => {
            format!(
                "{engine} takes this as a bit mask, so damage comes unevenly; use one less than a power of 2"
            )
        }
        _ => return None,
    };
    Some(Finding::warning(message))
}

/// Whether a bit mask and a period of one more mean the same.
pub(crate) fn is_mask(value: i32) -> bool {
    value & value.wrapping_add(1) == 0
}
