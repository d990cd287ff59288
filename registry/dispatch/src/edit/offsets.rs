//! The `offsets` command.

use std::str::FromStr;

use lumpkit_core::{
    Error, PictureHeader, Result,
    text::{Printable, counted},
};
use serde::{Deserialize, Serialize};

use crate::{
    Document, Entry,
    operation::{
        Call, Effect, Form, Input, InputKind, Operation, OperationInfo, Parameter, Parsed, Remark,
        ValueKind,
    },
};

pub(crate) struct Offsets;

const PIXELS: ValueKind = ValueKind::Number(i16::MIN as i64, i16::MAX as i64);

const PARAMETERS: &[Parameter] = &[
    Parameter::text("lumps", "SELECTOR", "The pictures; other lumps that match are passed over")
        .list()
        .required()
        .with_form(Form::Positional),
    Parameter::new("set", "X,Y", PIXELS, "Give each these offsets").list(),
    Parameter::new(
        "shift",
        "X,Y",
        PIXELS,
        "Add this to each one's offsets, which moves it left and up",
    )
    .list(),
    Parameter::text("auto", "KIND", "Centre each as a monster, a projectile or a weapon"),
];

#[derive(Deserialize)]
pub(crate) struct Options {
    lumps: Vec<String>,
    set: Vec<i32>,
    shift: Vec<i32>,
    auto: Option<Parsed<Change>>,
}

#[derive(Serialize)]
pub(crate) struct Row {
    archive: String,
    name: String,
    width: i32,
    height: i32,
    /// A PNG may have no offsets, which engines take for 0.
    left: Option<i32>,
    top: Option<i32>,
}

#[derive(Clone, Copy)]
enum Change {
    Set(i32, i32),
    Shift(i32, i32),
    Monster,
    Projectile,
    Weapon,
}

impl Operation for Offsets {
    type Options = Options;
    type Output = Vec<Row>;

    fn info(&self) -> OperationInfo {
        OperationInfo::new(
            "offsets",
            "List, set, shift or centre the offsets of pictures and PNGs",
            "lumpkit offsets mod.pk3 'sprites/BOSS*' --auto monster",
        )
        .with_input(Input::new(
            InputKind::Any,
            "ARCHIVE",
            "An archive, a folder or a picture's file",
        ))
        .with_parameters(PARAMETERS)
        .with_effect(Effect::MayEdit)
    }

    fn run(&self, call: &mut Call<'_>, options: Options) -> Result<Vec<Row>> {
        let change = Change::chosen(&options)?;
        let rows = match change {
            Some(change) => call.input_mut().change_each(&options.lumps, |it| change.apply(it))?,
            None => list(call.input(), &options.lumps)?,
        };
        if rows.is_empty() {
            let error = Error::not_found("none of these lumps is a Doom picture or a PNG");
            return Err(error.within(call.input().label()));
        }
        call.show(match change {
            Some(_) => {
                Remark::Done(format!("set the offsets of {}", counted(rows.len(), "picture")))
            }
            None => table(&rows),
        });
        Ok(rows)
    }
}

fn list(document: &Document, selectors: &[String]) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for together in document.select_all(selectors)?.chunk_by(|one, next| one.route == next.route) {
        let document = document.follow(&together[0].route)?;
        for entry in together.iter().flat_map(|it| it.lumps.clone()).map(|at| document.entry(at)) {
            rows.extend(entry.picture_header().map(|header| Row::of(entry, header)));
        }
    }
    Ok(rows)
}

fn table(rows: &[Row]) -> Remark {
    let cell = |number: Option<i32>| number.map_or_else(|| "none".into(), |it| it.to_string());
    let cells = |row: &Row| {
        let numbers = [Some(row.width), Some(row.height), row.left, row.top].map(cell);
        numbers.into_iter().chain([row.name.clone()]).collect()
    };
    let headings = ["width", "height", "left", "top", "name"].map(String::from).to_vec();
    Remark::Table {
        indent: 0,
        rows: [headings].into_iter().chain(rows.iter().map(cells)).collect(),
    }
}

impl Row {
    fn of(entry: Entry<'_>, PictureHeader { width, height, offsets }: PictureHeader) -> Self {
        let (left, top) = offsets.unzip();
        let (archive, name) = (entry.document().label().into(), entry.to_string());
        Self { archive, name, width, height, left, top }
    }
}

impl Change {
    fn chosen(options: &Options) -> Result<Option<Self>> {
        match (&options.set[..], &options.shift[..], options.auto) {
            ([], [], auto) => Ok(auto.map(Parsed::get)),
            (&[left, top], [], None) => Ok(Some(Self::Set(left, top))),
            ([], &[left, top], None) => Ok(Some(Self::Shift(left, top))),
            (_, [], None) | ([], _, None) => {
                Err(Error::invalid("offsets are two numbers, as in 16,48"))
            }
            _ => Err(Error::invalid("the offsets are given in more than one way")
                .suggest("choose {option set}, {option shift} or {option auto}")),
        }
    }

    fn apply(self, entry: Entry<'_>) -> Result<Option<(Vec<u8>, Row)>> {
        let Some((format, header)) = entry.format()?.zip(entry.picture_header()) else {
            return Ok(None);
        };
        let (new, lump) = (self.offsets_for(header), entry.read()?);
        let bytes = match header.offsets == Some(new) {
            true => Some(lump.into_owned()),
            false => format.format().with_offsets(&lump, new)?,
        };
        let row = Row::of(entry, PictureHeader { offsets: Some(new), ..header });
        Ok(bytes.map(|bytes| (bytes, row)))
    }

    fn offsets_for(self, PictureHeader { width, height, offsets }: PictureHeader) -> (i32, i32) {
        /// Feet stand a little below the floor, so that they do not seem to hover.
        const SUNK: i32 = 4;
        /// The middle of the screen, and the top of the status bar.
        const HAND: (i32, i32) = (160, 168);
        let (left, top) = offsets.unwrap_or_default();
        match self {
            Self::Set(left, top) => (left, top),
            Self::Shift(x, y) => (left.saturating_add(x), top.saturating_add(y)),
            Self::Monster => (width / 2, height.saturating_sub(SUNK)),
            Self::Projectile => (width / 2, height / 2),
            Self::Weapon => (width / 2 - HAND.0, height.saturating_sub(HAND.1)),
        }
    }
}

impl FromStr for Change {
    type Err = Error;

    fn from_str(kind: &str) -> Result<Self> {
        match &*kind.trim().to_ascii_lowercase() {
            "monster" => Ok(Self::Monster),
            "projectile" => Ok(Self::Projectile),
            "weapon" => Ok(Self::Weapon),
            _ => Err(Error::invalid(format_args!(
                "`{}` is not `monster`, `projectile` or `weapon`",
                Printable(kind)
            ))),
        }
    }
}
