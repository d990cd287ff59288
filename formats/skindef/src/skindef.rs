//! SKINDEF's text: from it to a [`Skin`], back, and edits in place.

use std::collections::HashMap;

use indexmap::IndexMap;
use lumpkit_core::{Error, Finding, Result, text::Printable};
use lumpkit_lexer::{Edits, Kind, suggest};

use crate::{
    Action, Animation, Skin, Sound, frames,
    group::{Group, absent},
    tree::{Entry, Section, Tree},
};

/// A SKINDEF lump, with its comments, spelling and mistakes. Its serde form is its [`Skin`].
#[derive(Debug, Clone)]
pub struct SkindefText(pub(crate) Tree);

/// What a section is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Info,
    Sounds,
    Animation(Action),
}

impl Role {
    fn all() -> impl Iterator<Item = Self> {
        [Self::Info, Self::Sounds]
            .into_iter()
            .chain(Action::ALL.iter().copied().map(Self::Animation))
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|role| role.name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Info => "Info",
            Self::Sounds => "Sounds",
            Self::Animation(action) => action.as_str(),
        }
    }

    fn keys(self) -> Vec<&'static str> {
        match self {
            Self::Info => vec!["Name", "Sprite", "Face", "Gender", "ColorRange"],
            Self::Sounds => Sound::ALL.iter().map(|sound| sound.as_str()).collect(),
            Self::Animation(_) => vec!["Sprite", "Rate", "Frames"],
        }
    }

    fn key(self, name: &str) -> Option<&'static str> {
        self.keys().into_iter().find(|key| key.eq_ignore_ascii_case(name))
    }
}

fn unknown_section(name: &str) -> Finding {
    let finding = Finding::warning(format_args!("SKINDEF has no section `{}`", Printable(name)));
    suggest(finding, name, Role::all().map(Role::name))
}

fn unknown_key(role: Role, key: &str) -> Finding {
    let finding =
        Finding::warning(format_args!("[{}] has no key `{}`", role.name(), Printable(key)));
    suggest(finding, key, role.keys())
}

impl SkindefText {
    /// Reads a lump. Any bytes will do: what makes no sense is kept, for a check to report.
    pub fn parse(text: &[u8]) -> Self {
        Self(Tree::of_lines(text))
    }

    /// Writes a skin as tidy text.
    pub fn from_skin(skin: &Skin) -> Result<Self> {
        let mut sections = Vec::new();
        for (name, entries) in listing(skin)?.into_values() {
            let lines = entries
                .values()
                .map(|(key, value)| Ok(format!("{key} = {}\n", spell(key, value)?)));
            sections.push(format!("{}\n{}", header(&name)?, lines.collect::<Result<String>>()?));
        }
        let text = Self::parse(sections.join("\n").as_bytes());
        text.skin().map_err(|error| Error::invalid(error.message()))?;
        Ok(text)
    }

    /// Prints the tree.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// What it says. A line or value that cannot be read is an error; a missing one is not.
    pub fn skin(&self) -> Result<Skin> {
        let (skin, findings) = self.read();
        self.0.ensure_readable(&findings).map(|()| skin)
    }

    /// Sets a path such as `Info/Name` or `Running/Rate`, or removes it when `new` is `None`. A
    /// path of a section alone can only be removed.
    pub fn set(&mut self, path: &str, new: Option<&str>) -> Result<()> {
        let Some((section, key)) = path.split_once('/') else {
            return match new {
                None => self.edit(|groups, edits| {
                    find(groups, path)
                        .map(|group| group.remove_sections(edits))
                        .ok_or_else(|| absent(path))
                }),
                Some(_) => {
                    Err(Error::invalid("keys look like Info/Name, Sounds/jump1 or Running/Frames"))
                }
            };
        };
        let role = Role::named(section);
        let known = role.and_then(|role| role.key(key));
        if let Some(value) = new {
            match role.zip(known) {
                Some((role, key)) => assign(&mut Skin::default(), role, key, value)?,
                // A key that the text already has is the author's own, and no slip.
                None if self.sections(section).iter().any(|found| found.get(key).is_some()) => {}
                None => {
                    return Err(Error::invalid(
                        role.map_or_else(
                            || unknown_section(section),
                            |role| unknown_key(role, key),
                        ),
                    ));
                }
            }
        }
        let (section, key) = (role.map_or(section, |role| role.name()), known.unwrap_or(key));
        match new {
            Some(value) => self.put(&[(section, vec![(key, spell(key, value)?)])]),
            None => self.edit(|groups, edits| {
                find(groups, section).ok_or_else(|| absent(key))?.remove_key(edits, key)
            }),
        }
    }

    /// Makes it describe this skin, and keeps the text of all that has not changed.
    pub fn update(&mut self, skin: &Skin) -> Result<()> {
        let (old, new) = (listing(&self.skin()?)?, listing(&Self::from_skin(skin)?.skin()?)?);
        self.edit(|groups, edits| {
            for (id, (_, entries)) in &old {
                // A listing has [Info] even where the text has none.
                let Some(group) = groups.get(id) else { continue };
                match new.get(id) {
                    Some((_, kept)) => {
                        let mut dropped = entries.keys().filter(|key| !kept.contains_key(*key));
                        dropped.try_for_each(|key| group.remove_key(edits, key))?;
                    }
                    None => group.remove_sections(edits),
                }
            }
            Ok(())
        })?;

        let mut changes = Vec::new();
        for (id, (section, entries)) in &new {
            let known = old.get(id).map(|(_, known)| known);
            let changed = entries
                .iter()
                .filter(|&(id, entry)| known.and_then(|known| known.get(id)) != Some(entry))
                .map(|(_, (key, value))| Ok((key.as_str(), spell(key, value)?)))
                .collect::<Result<Vec<_>>>()?;
            if known.is_none() || !changed.is_empty() {
                changes.push((section.as_str(), changed));
            }
        }
        self.put(&changes)
    }

    pub(crate) fn sections(&self, name: &str) -> Vec<&Section> {
        self.0.sections[1..]
            .iter()
            .filter(|section| section.name().eq_ignore_ascii_case(name))
            .collect()
    }

    fn edit(
        &mut self,
        change: impl FnOnce(&Groups<'_>, &mut Edits<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut groups = Groups::new();
        for section in &self.0.sections[1..] {
            groups.entry(section.name().to_ascii_lowercase()).or_default().push(section);
        }
        *self = Self::parse(&self.0.edited(|edits| change(&groups, edits))?);
        Ok(())
    }

    /// Sets the spelled values of each section, and adds the sections that are missing.
    fn put(&mut self, changes: &[(&str, Vec<(&str, String)>)]) -> Result<()> {
        self.edit(|groups, edits| {
            let mut added = Vec::new();
            for (section, values) in changes {
                match find(groups, section) {
                    Some(group) => group.set(edits, values),
                    None => {
                        added.push(header(section)?);
                        added.extend(values.iter().map(|(key, value)| format!("{key} = {value}")));
                    }
                }
            }
            if !added.is_empty() {
                edits.append(&added.join("\n"));
            }
            Ok(())
        })
    }

    /// All that can be read, and what is wrong with single lines.
    pub(crate) fn read(&self) -> (Skin, Vec<Finding>) {
        let (mut skin, mut findings) = (Skin::default(), Vec::new());
        let loose = &self.0.sections[0].entries;
        if self.0.sections.len() == 1
            && let Some(entry) =
                loose.iter().find(|entry| entry.key.is("name") || entry.key.is("sprite"))
        {
            let finding = Finding::error("this is S_SKIN's syntax, for it has no [Info] section")
                .suggest("call the lump S_SKIN, or translate it with {command skin convert}");
            return (skin, vec![finding.spanning(entry.span())]);
        }
        findings.extend(
            loose
                .iter()
                .map(|entry| Finding::error("this line is in no section").spanning(entry.span())),
        );

        // Letter case does not tell names apart, so the first spelling stands for all.
        let mut spellings = HashMap::new();
        for section in &self.0.sections[1..] {
            let (name, span) = (section.name(), section.header_span());
            let (name, keys) =
                spellings.entry(name.to_ascii_lowercase()).or_insert((name, HashMap::new()));
            let role = Role::named(name);
            if section.header.as_ref().is_some_and(|header| !header.raw().ends_with(b"]")) {
                findings.push(Finding::error("this header lacks its `]`").spanning(span));
            } else if role.is_none() {
                findings.push(unknown_section(name).spanning(span));
            }
            if let Some(Role::Animation(action)) = role {
                skin.animations.entry(action).or_default();
            }
            let mut unknown = IndexMap::new();
            for entry in &section.entries {
                let id = entry.key.text().to_ascii_lowercase();
                if keys.contains_key(&id) {
                    let finding = Finding::warning(format_args!(
                        "this `{}` overrides an earlier one",
                        entry.key
                    ));
                    findings.push(finding.spanning(entry.key.span()));
                }
                let key = keys.entry(id).or_insert_with(|| entry.key.text());
                findings.extend(read_entry(&mut skin, &mut unknown, role, key, entry));
            }
            if role.is_none() || !unknown.is_empty() {
                let name = role.map_or(name.as_str(), |role| role.name());
                skin.other.entry(name.into()).or_default().extend(unknown);
            }
        }
        (skin, findings)
    }
}

/// The sections of each lower-case name.
type Groups<'a> = HashMap<String, Group<'a>>;

fn find<'a>(groups: &'a Groups<'a>, section: &str) -> Option<&'a Group<'a>> {
    groups.get(&section.to_ascii_lowercase())
}

fn read_entry(
    skin: &mut Skin,
    unknown: &mut IndexMap<String, String>,
    role: Option<Role>,
    key: &str,
    entry: &Entry,
) -> Vec<Finding> {
    let value = entry.value();
    let mistake = match &entry.values[..] {
        _ if entry.sign.is_none() || entry.key.kind() == Kind::Symbol => {
            Some("this line is not `key = value`")
        }
        [_, _] => Some("there is more after the closing quote"),
        [only] if only.kind() == Kind::Word && value.starts_with('"') => {
            Some("this quote is never closed")
        }
        _ => None,
    };
    if let Some(mistake) = mistake {
        return vec![Finding::error(mistake).spanning(entry.span())];
    }
    let Some((role, known)) = role.and_then(|role| Some((role, role.key(key)?))) else {
        unknown.insert(key.into(), value);
        return Vec::from_iter(role.map(|role| unknown_key(role, key).spanning(entry.key.span())));
    };
    match assign(skin, role, known, &value) {
        Ok(()) => Vec::new(),
        Err(_) if known == "Frames" => {
            let misplaced =
                scan_frames(entry).into_iter().filter_map(|(item, span)| Some((item.err()?, span)));
            misplaced
                .map(|(character, span)| {
                    Finding::error(frames::misplaced(character)).spanning(span)
                })
                .collect()
        }
        Err(error) => vec![Finding::from(error).spanning(entry.value_span())],
    }
}

/// As [`frames::scan`], with spans in the lump.
pub(crate) fn scan_frames(
    entry: &Entry,
) -> Vec<(Result<crate::Frame, char>, std::ops::Range<usize>)> {
    let whole = entry.value_span();
    let start = whole.start
        + usize::from(entry.values.first().is_some_and(|value| value.kind() == Kind::Quoted));
    // Bytes that are not UTF-8 have grown on their way to text.
    let place = |offset: usize| (start + offset).min(whole.end);
    frames::scan(&entry.value())
        .map(|(item, span)| (item, place(span.start)..place(span.end)))
        .collect()
}

fn assign(skin: &mut Skin, role: Role, key: &str, value: &str) -> Result<()> {
    let wrong =
        |what| Error::invalid(format_args!("{key} takes {what}, not `{}`", Printable(value)));
    let text = Some(value.to_owned());
    match (role, key) {
        (Role::Info, "Name") => skin.name = text,
        (Role::Info, "Sprite") => skin.sprite = text,
        (Role::Info, "Face") => skin.face = text,
        (Role::Info, "Gender") => skin.gender = Some(value.parse()?),
        (Role::Info, _) => {
            let ends = value.split_once(',').and_then(|(first, last)| {
                Some([first.trim().parse().ok()?, last.trim().parse().ok()?])
            });
            skin.colorrange =
                Some(ends.ok_or_else(|| wrong("two palette indices, as in 112,127"))?);
        }
        (Role::Sounds, _) => drop(skin.sounds.insert(key.parse()?, value.into())),
        (Role::Animation(action), _) => {
            let animation = skin.animations.entry(action).or_default();
            match key {
                "Sprite" => animation.sprite = text,
                "Rate" => {
                    animation.rate =
                        Some(value.parse().map_err(|_| wrong("a whole number of tics"))?)
                }
                _ => animation.frames = frames::parse(value)?,
            }
        }
    }
    Ok(())
}

/// Sections and their keys by lower-case name, each with its spelling.
type Listing = IndexMap<String, (String, IndexMap<String, (String, String)>)>;

fn listing(skin: &Skin) -> Result<Listing> {
    let mut listing = Listing::new();
    let mut add = |section: &str, entries: &mut dyn Iterator<Item = (&str, Option<String>)>| {
        let (_, known) = listing
            .entry(section.to_ascii_lowercase())
            .or_insert_with(|| (section.into(), IndexMap::new()));
        known.extend(
            entries
                .filter_map(|(key, value)| Some((key.to_ascii_lowercase(), (key.into(), value?)))),
        );
    };
    let info = [
        skin.name.clone(),
        skin.sprite.clone(),
        skin.face.clone(),
        skin.gender.map(|gender| gender.to_string()),
        skin.colorrange.map(|[first, last]| format!("{first},{last}")),
    ];
    add("Info", &mut Role::Info.keys().into_iter().zip(info));
    if !skin.sounds.is_empty() {
        add(
            "Sounds",
            &mut skin.sounds.iter().map(|(sound, lump)| (sound.as_str(), Some(lump.clone()))),
        );
    }
    for (&action, Animation { sprite, rate, frames }) in &skin.animations {
        let frames = Some(frames::spell(frames)?).filter(|text| !text.is_empty());
        let values = [sprite.clone(), rate.map(|rate| rate.to_string()), frames];
        add(action.as_str(), &mut Role::Animation(action).keys().into_iter().zip(values));
    }
    for (section, entries) in &skin.other {
        add(section, &mut entries.iter().map(|(key, value)| (key.as_str(), Some(value.clone()))));
    }
    Ok(listing)
}

fn header(name: &str) -> Result<String> {
    match name.contains(|character: char| character.is_control() || character == ']') {
        true => Err(Error::invalid(format_args!("no section can be called `{}`", Printable(name)))),
        false => Ok(format!("[{name}]")),
    }
}

/// A value as it must be written to read back the same, in quotes if need be.
fn spell(key: &str, value: &str) -> Result<String> {
    let reads_back = |spelled: &String| {
        let tree = Tree::of_lines(format!("{key} = {spelled}").as_bytes());
        matches!(&tree.sections[..], [only] if matches!(&only.entries[..], [entry]
            if entry.key.text() == key && entry.values.len() == 1 && entry.value() == value))
    };
    let spellings = [value.to_owned(), format!("\"{value}\"")];
    spellings.into_iter().find(reads_back).filter(|_| !value.starts_with('"')).ok_or_else(|| {
        Error::invalid(format_args!(
            "no line of SKINDEF can say `{} = {}`",
            Printable(key),
            Printable(value)
        ))
    })
}
