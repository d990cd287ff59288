//! Reads a recipe: `[section]` headings, each followed by one entry a line.

use lumpkit_core::{
    Error, Finding, Result, ShortName,
    records::fit,
    text::{self, Printable},
};
use nom::{
    IResult, Parser,
    bytes::complete::{tag, take_while, take_while1},
    character::complete::{i64 as integer, space0},
    combinator::{all_consuming, not, opt, peek, verify},
    sequence::{delimited, preceded, terminated},
};

use crate::section::Section;

/// A parsed `wadinfo.txt`.
#[derive(Debug, Clone, Default)]
pub struct Recipe {
    sections: [Vec<Entry>; Section::ALL.len()],
    pub(crate) warnings: Vec<Finding>,
}

/// One line of a section.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    /// Its line in the recipe, unless it is a patch that only a texture names.
    line: Option<usize>,
    pub(crate) name: ShortName,
    /// The stem of its file.
    pub(crate) source: Vec<u8>,
    pub(crate) left: Option<i16>,
    pub(crate) top: Option<i16>,
    pub(crate) repeats: bool,
}

impl Entry {
    pub(crate) fn unlisted(name: ShortName) -> Self {
        let source = name.as_bytes().into();
        Self { line: None, name, source, left: None, top: None, repeats: false }
    }

    /// What messages call it.
    pub(crate) fn label(&self) -> String {
        match self.line {
            Some(line) => format!("line {line}: {}", self.name),
            None => format!("{}, a patch that a texture names and no base archive has", self.name),
        }
    }
}

type Parsed<'a, T = &'a [u8]> = IResult<&'a [u8], T, ()>;

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_\\[]%+-^".contains(&byte)
}

fn name(input: &[u8]) -> Parsed<'_> {
    terminated(take_while1(is_in_name), space0).parse(input)
}

fn number(input: &[u8]) -> Parsed<'_, i64> {
    terminated(integer, (not(peek(take_while1(is_in_name))), space0)).parse(input)
}

fn sign<'a>(sign: &'static str) -> impl Parser<&'a [u8], Output = bool, Error = ()> {
    opt((tag(sign), space0)).map(|found| found.is_some())
}

fn heading(line: &[u8]) -> Parsed<'_> {
    let word = take_while(|byte: u8| byte.is_ascii_alphanumeric() || byte == b'_');
    all_consuming(delimited((tag("["), space0), word, (space0, tag("]")))).parse(line)
}

/// An entry as it is spelt.
struct Fields<'a> {
    name: &'a [u8],
    source: Option<&'a [u8]>,
    offsets: Vec<i64>,
    repeats: bool,
}

fn fields(line: &[u8]) -> Parsed<'_, Fields<'_>> {
    let offsets = || (opt(number), opt(number)).map(|(x, y)| x.into_iter().chain(y));
    let stem = verify(name, |stem: &[u8]| number(stem).is_err());
    let source = opt(preceded(sign("="), stem));
    let (rest, (name, before, source, after, repeats)) =
        (name, opt(preceded(sign("="), offsets())), source, offsets(), sign("*")).parse(line)?;
    let offsets = before.into_iter().flatten().chain(after).collect();
    Ok((rest, Fields { name, source, offsets, repeats }))
}

/// The lines without comments, numbered from 1. Any of the three line ends will do.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    // DOS editors end a file with 0x1A.
    let is_end = |byte: &u8| matches!(byte, b';' | b'#' | 0x1A);
    let lines = text
        .split(|&byte| byte == b'\n')
        .flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'));
    let bare = lines.map(move |line| line.split(is_end).next().unwrap_or_default().trim_ascii());
    (1..).zip(bare).filter(|(_, line)| !line.is_empty())
}

impl Recipe {
    /// Reads a recipe. One that lists nothing is an error.
    pub fn parse(text: &[u8]) -> Result<Self> {
        if text.contains(&0) {
            return Err(Error::malformed("this is UTF-16, or not text").advise("save it as UTF-8"));
        }
        let mut recipe = Self::default();
        // The inner `None` is a section that is being skipped.
        let mut open: Option<Option<Section>> = None;
        for (number, line) in lines(text::without_mark(text)) {
            let added = match (heading(line), open) {
                (Ok((_, heading)), _) => {
                    open = Some(recipe.begin(heading, number));
                    Ok(())
                }
                (_, Some(Some(section))) => recipe.add(section, line, number),
                (_, Some(None)) => Ok(()),
                (_, None) => Err(Error::malformed(format_args!(
                    "`{}` comes before the first heading, such as [lumps]",
                    Printable(line)
                ))),
            };
            added.map_err(|error| error.within(format_args!("line {number}")))?;
        }
        if recipe.sections.iter().all(Vec::is_empty) {
            return Err(Error::invalid("the recipe lists nothing to build"));
        }
        Ok(recipe)
    }

    pub(crate) fn entries(&self, section: Section) -> &[Entry] {
        &self.sections[section as usize]
    }

    fn begin(&mut self, heading: &[u8], line: usize) -> Option<Section> {
        let is_it = |section: &Section| heading.eq_ignore_ascii_case(section.heading().as_bytes());
        let section = Section::ALL.into_iter().find(is_it);
        if section.is_none() {
            let known = Section::ALL.map(Section::heading).join(", ");
            self.warn(
                line,
                format!("[{}] is skipped; the sections are {known}", Printable(heading)),
            );
        }
        section
    }

    fn add(&mut self, section: Section, text: &[u8], line: usize) -> Result<()> {
        let fields = match fields(text) {
            Ok(([], fields)) if !matches!(fields.name, [b'[', ..]) => fields,
            _ => {
                let message = format!("`{}` is neither a heading nor an entry", Printable(text));
                return Err(Error::malformed(message).advise("write NAME [X Y] [= SOURCE] [*]"));
            }
        };
        let (name, heading) = (ShortName::of_path(&fields.name.into()), section.heading());
        if fields.name.len() > 8 {
            self.warn(line, format!("{} is cut to {name}", Printable(fields.name)));
        }
        let (left, top) = match fields.offsets[..] {
            [] => (None, None),
            _ if !section.takes_offsets() => {
                return Err(Error::malformed(format_args!("[{heading}] takes no offsets")));
            }
            [left] => (Some(left), None),
            [left, top] => (Some(left), Some(top)),
            _ => return Err(Error::malformed("there are more than two offsets")),
        };
        let entries = &mut self.sections[section as usize];
        let repeats = fields.repeats && section.takes_repeats();
        if repeats && entries.is_empty() {
            let message = format!("`*` repeats the entry before, and [{heading}] has none");
            return Err(Error::invalid(message));
        }
        entries.push(Entry {
            line: Some(line),
            name,
            source: fields.source.unwrap_or(fields.name).into(),
            left: left.map(|left| fit(left, "the x offset")).transpose()?,
            top: top.map(|top| fit(top, "the y offset")).transpose()?,
            repeats,
        });
        Ok(())
    }

    fn warn(&mut self, line: usize, message: String) {
        self.warnings.push(Finding::warning(message).within(format_args!("line {line}")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sprite(line: &str) -> String {
        let recipe = Recipe::parse(format!("[sprites]\nFIRST\n{line}").as_bytes()).unwrap();
        let Entry { name, source, left, top, repeats, .. } = &recipe.entries(Section::Sprites)[1];
        format!("{name} {} {left:?} {top:?} {repeats}", Printable(source))
    }

    #[test]
    fn an_entry_has_several_spellings() {
        for line in ["a -1 +2 = b", "A=b -1 2", "A b -1 2;note", "A\t= -1 2 b", "A -1 2 b # note"] {
            assert_eq!(sprite(line), "A b Some(-1) Some(2) false", "{line}");
        }
        assert_eq!(sprite("VILE[1 *"), "VILE[1 VILE[1 None None true");
        assert_eq!(sprite("VILE^1 1"), "VILE\\1 VILE^1 Some(1) None false");
        assert_eq!(sprite("A = 2tone"), "A 2tone None None false");
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, expected) in [
            ("# only this", "the recipe lists nothing"),
            ("\r\nA", "line 2: `A` comes before the first heading"),
            ("[lumps]\rA\r[flats", "line 3: `[flats` is neither a heading nor an entry"),
            ("[lumps]\nA = ../b", "line 2: `A = ../b` is neither"),
            ("[flats]\nA 1 2", "line 2: [flats] takes no offsets"),
            ("[sprites]\nA 1 2 b 3", "line 2: there are more than two offsets"),
            ("[sprites]\nA 1 40000", "line 2: the y offset is 40000"),
            ("[sounds]\nA *", "line 2: `*` repeats the entry before"),
        ] {
            let error = Recipe::parse(text.as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{text:?} gave {error}");
        }
    }
}
