//! Reads as much of a UDMF map as is drawn: the numbers in its blocks.

use lumpkit_core::{Context, Error, Result, ResultExt, text};
use lumpkit_map::Special;
use lumpkit_specials::Trigger;
use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{is_a, is_not, tag, take, take_till, take_until, take_while1},
    combinator::recognize,
    multi::{many0, many0_count},
    sequence::{delimited, preceded, terminated},
};

use crate::plan::{LineKind, Plan, Point, Thing, read_lump};

const LUMP: &str = "TEXTMAP";

type Parsed<'a, T = &'a [u8]> = IResult<&'a [u8], T, ()>;

/// Keys and their values.
struct Fields<'a>(Vec<(&'a [u8], &'a [u8])>);

fn gap(input: &[u8]) -> Parsed<'_, usize> {
    let line_comment = preceded(tag("//"), take_till(|byte| matches!(byte, b'\r' | b'\n')));
    let block_comment = delimited(tag("/*"), take_until("*/"), tag("*/"));
    many0_count(alt((is_a(" \t\r\n\0"), line_comment, block_comment))).parse(input)
}

fn sign<'a>(sign: &'static str) -> impl Parser<&'a [u8], Output = &'a [u8], Error = ()> {
    terminated(tag(sign), gap)
}

fn word(input: &[u8]) -> Parsed<'_> {
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_+-.".contains(&byte);
    terminated(take_while1(is_in_word), gap).parse(input)
}

fn string(input: &[u8]) -> Parsed<'_> {
    let inside = many0_count(alt((is_not("\"\\"), preceded(tag("\\"), take(1_usize)))));
    delimited(tag("\""), recognize(inside), sign("\"")).parse(input)
}

fn assignment(input: &[u8]) -> Parsed<'_, (&[u8], &[u8])> {
    (word, delimited(sign("="), alt((word, string)), sign(";"))).parse(input)
}

fn block(input: &[u8]) -> Parsed<'_, (&[u8], Fields<'_>)> {
    (word, delimited(sign("{"), many0(assignment).map(Fields), sign("}"))).parse(input)
}

impl Fields<'_> {
    fn number(&self, key: &str) -> Option<f64> {
        let (_, value) =
            self.0.iter().rfind(|field| field.0.eq_ignore_ascii_case(key.as_bytes()))?;
        let value = str::from_utf8(value).ok()?;
        let number = match value.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?.into(),
            None => value.parse::<f64>().ok()?,
        };
        // No engine holds more, and this keeps out infinity and NaN.
        (number.abs() <= u32::MAX.into()).then_some(number)
    }

    fn integer(&self, key: &str) -> Option<i64> {
        self.number(key).map(|number| number as i64)
    }

    fn point(&self) -> Option<Point> {
        Some([self.number("x")?, self.number("y")?])
    }

    fn line(&self) -> ([usize; 2], LineKind) {
        let index = |key| self.integer(key).and_then(|index| index.try_into().ok());
        let kind = LineKind::of(self.special().is_some(), index("sideback").is_some());
        (["v1", "v2"].map(|key| index(key).unwrap_or(usize::MAX)), kind)
    }

    fn thing(&self, at: Point) -> Thing {
        let [kind, tid] = ["type", "id"].map(|key| self.integer(key).unwrap_or(0));
        let trigger = self.special().map(|special| {
            let name = special.try_into().map_or(special.to_string(), |it| Special(it).to_string());
            let args = ["arg0", "arg1", "arg2", "arg3", "arg4"].map(|key| self.integer(key));
            let used = args.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            let args: Vec<_> =
                args[..used].iter().map(|arg| arg.unwrap_or(0).to_string()).collect();
            format!("{}: {name}({})", Trigger::Death, args.join(", "))
        });
        Thing { at, kind, tid, triggers: trigger.into_iter().collect() }
    }

    fn special(&self) -> Option<i64> {
        self.integer("special").filter(|&special| special != 0)
    }
}

pub(crate) fn read(context: &Context<'_>) -> Result<Plan> {
    parse(&read_lump(LUMP, context)?).within(LUMP)
}

fn parse(text: &[u8]) -> Result<Plan> {
    let (mut plan, mut vertices, mut lines) = (Plan::default(), Vec::new(), Vec::new());
    let mut rest = text::without_mark(text);
    rest = gap(rest).map_or(rest, |(rest, _)| rest);
    while !rest.is_empty() {
        let offset = text.len() - rest.len();
        let fault = |what| Error::malformed(what).at_position(text::position(text, offset));
        if let Ok((after, _)) = assignment(rest) {
            rest = after;
            continue;
        }
        let (after, (kind, fields)) =
            block(rest).map_err(|_| fault("this is not a block of `key = value;` fields"))?;
        let point = || fields.point().ok_or_else(|| fault("the block has no usable x and y"));
        match &kind.to_ascii_lowercase()[..] {
            b"vertex" => vertices.push(point()?),
            b"linedef" => lines.push(fields.line()),
            b"thing" => plan.things.push(fields.thing(point()?)),
            _ => {}
        }
        rest = after;
    }
    lines.into_iter().for_each(|(ends, kind)| plan.add_line(ends, kind, &vertices));
    Ok(plan)
}
