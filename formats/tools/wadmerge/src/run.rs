//! Carries out a script's commands.

use std::{collections::HashMap, path::Path};

use indexmap::IndexMap;
use lumpkit_core::{Error, Finding, Lump, Result, ResultExt, text::Printable};
use lumpkit_texture::Texture;

use crate::{
    Built, Setting,
    command::{Action, Command, Selection, Source},
    files::{Child, Files},
    textures,
    wad::{WorkingWad, lump, marker},
};

/// A link can lead back to a folder that holds it.
const DEEPEST_FOLDER: usize = 32;

pub(crate) struct Runner<'s> {
    setting: &'s Setting<'s>,
    files: Files<'s>,
    /// By their names in lower case.
    wads: IndexMap<String, WorkingWad>,
    /// What to put for a character when a file's name becomes a lump's.
    substitutions: HashMap<char, char>,
    built: Built,
}

impl<'s> Runner<'s> {
    pub(crate) fn new(setting: &'s Setting<'s>) -> Self {
        Self {
            setting,
            files: Files::new(setting),
            wads: IndexMap::new(),
            substitutions: HashMap::new(),
            built: Built::default(),
        }
    }

    pub(crate) fn run(&mut self, command: &Command) -> Result<()> {
        match command {
            Command::End => {}
            Command::Echo(line) => self.built.echoed.push(line.clone()),
            Command::Substitute(old, new) => _ = self.substitutions.insert(*old, *new),
            Command::On(name, action) => self.act(name, action)?,
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Built> {
        while let Some(name) = self.wads.keys().next().cloned() {
            self.discard(&name)?;
        }
        Ok(Built { files: self.files.into_saved(), ..self.built })
    }

    fn wad(&mut self, name: &str) -> Result<&mut WorkingWad> {
        self.wads.get_mut(&name.to_lowercase()).ok_or_else(|| {
            Error::invalid(format_args!("no WAD is called `{}`", Printable(name)))
                .advise("`CREATE` or `LOAD` it first")
        })
    }

    fn create(&mut self, name: &str, wad: WorkingWad) -> Result<()> {
        match self.wads.insert(name.to_lowercase(), wad) {
            Some(_) => {
                Err(Error::invalid(format_args!("a WAD is called `{}` already", Printable(name))))
            }
            None => Ok(()),
        }
    }

    fn discard(&mut self, name: &str) -> Result<()> {
        if let Some(file) = self.wad(name)?.file.clone() {
            self.save(name, &file)?;
        }
        self.wads.shift_remove(&name.to_lowercase());
        Ok(())
    }

    fn save(&mut self, name: &str, path: &Path) -> Result<()> {
        let data = self.wad(name)?.to_data()?;
        self.files.save(path, data)
    }

    fn read_wad(&mut self, path: &Path) -> Result<WorkingWad> {
        // A WAD that is kept in a file can be read from there at any time.
        let kept_there = self.wads.values().find(|wad| wad.file.as_deref() == Some(path));
        let data = kept_there.map_or_else(|| self.files.read(path), WorkingWad::to_data)?;
        WorkingWad::read(&data, self.setting.limits).within(path.display())
    }

    fn act(&mut self, name: &str, action: &Action) -> Result<()> {
        let limits = self.setting.limits;
        match action {
            Action::Create { is_iwad, file } => {
                self.create(name, WorkingWad::new(*is_iwad, file.clone(), limits))
            }
            Action::Load(path) => self.read_wad(path).and_then(|wad| self.create(name, wad)),
            Action::Clear => self.wad(name).map(WorkingWad::clear),
            Action::Discard => self.discard(name),
            Action::Save { path, discards: false } => self.save(name, path),
            Action::Save { path, .. } => self.save(name, path).and_then(|()| self.discard(name)),
            Action::Valid => self.wad(name).map(drop),
            Action::Marker(marker_name) => self.wad(name)?.append(vec![marker(marker_name)]),
            Action::DateMarker(marker_name) => {
                let time = humantime::format_rfc3339_millis(self.setting.time).to_string();
                let time = time.replace('T', " ").replace('Z', "+0000");
                self.wad(name)?.append(vec![lump(marker_name, time.as_str())])
            }
            Action::Copy(source, selection) => self.copy(name, source, selection),
            Action::File { path, name: given } => {
                let file = lump(
                    &given.clone().unwrap_or_else(|| self.name_of(path)),
                    self.files.read(path)?,
                );
                self.wad(name)?.append(vec![file])
            }
            Action::Folder { path, has_markers, takes_only_wads } => {
                let lumps = self.folder(path, *has_markers, *takes_only_wads)?;
                self.wad(name)?.append(lumps)
            }
            Action::Tables(path) => {
                let file = self.files.read(path)?;
                textures::add_tables(self.wad(name)?, &file, limits).within(path.display())
            }
            Action::TextureFile { path, list, is_strife } => {
                let new =
                    textures::of_file(&self.files.read(path)?, limits).within(path.display())?;
                let list = list.clone().unwrap_or_else(|| stem(path));
                textures::add(self.wad(name)?, &list, new, *is_strife, limits)
            }
            Action::TextureFolder { path, list, is_strife, has_markers } => {
                let new = self.add_patches(name, path, *has_markers)?;
                textures::add(self.wad(name)?, list, new, *is_strife, limits)
            }
        }
    }

    fn copy(&mut self, name: &str, source: &Source, selection: &Selection) -> Result<()> {
        let lumps = match (source, selection) {
            (Source::File(path), _) => {
                self.read_wad(path)?.select(selection).within(path.display())?
            }
            // WadMerge takes these two names the other way round from its manual. Scripts that
            // work were written for the program, and the others are read as the manual has it.
            (Source::Working(source), Selection::Map { new, old })
                if self.wad(source)?.position(new).is_some() =>
            {
                self.wad(source)?.select(&Selection::Map { new: old.clone(), old: new.clone() })?
            }
            (Source::Working(source), _) => {
                self.wad(source)?.select(selection).within(Printable(source))?
            }
        };
        let wad = self.wad(name)?;
        match selection {
            Selection::Namespace { name, amends: true } => {
                let end = wad.position(&format!("{name}_END"));
                let end = end.map_or_else(|| wad.add_namespace(name), Ok)?;
                wad.insert(end, lumps)
            }
            _ => wad.append(lumps),
        }
    }

    /// Everything in a folder and below it. A subfolder comes just before what it holds.
    fn walk(&self, folder: &Path, depth: usize, all: &mut Vec<Child>) -> Result<()> {
        if depth > DEEPEST_FOLDER {
            return Err(Error::invalid("its folders lead on without end").within(folder.display()));
        }
        for child in self.files.children(folder)? {
            let subfolder = child.is_folder.then(|| child.path.clone());
            all.push(child);
            subfolder.into_iter().try_for_each(|path| self.walk(&path, depth + 1, all))?;
        }
        Ok(())
    }

    fn folder(
        &mut self,
        folder: &Path,
        has_markers: bool,
        takes_only_wads: bool,
    ) -> Result<Vec<Lump>> {
        let (mut children, mut lumps) = (Vec::new(), Vec::new());
        self.walk(folder, 0, &mut children)?;
        for Child { path, is_folder } in children {
            let is_named_wad = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("wad"));
            if is_folder {
                lumps.extend(has_markers.then(|| folder_marker(&path)));
            } else if is_named_wad && self.files.read(&path)?.head(4)?.get(1..) == Some(b"WAD") {
                lumps.extend(self.read_wad(&path)?.select(&Selection::All)?);
            } else if is_named_wad || !takes_only_wads {
                lumps.push(self.file_in_folder(&path)?);
            }
        }
        Ok(lumps)
    }

    /// Puts a folder's files among the patches, and gives a texture for each.
    fn add_patches(
        &mut self,
        name: &str,
        folder: &Path,
        has_markers: bool,
    ) -> Result<Vec<Texture>> {
        let (mut children, mut lumps, mut new) = (Vec::new(), Vec::new(), Vec::new());
        self.walk(folder, 0, &mut children)?;
        for Child { path, is_folder } in children {
            if is_folder {
                lumps.extend(has_markers.then(|| folder_marker(&path)));
                continue;
            }
            let patch = self.file_in_folder(&path)?;
            new.push(textures::of_patch(&patch).within(path.display())?);
            lumps.push(patch);
        }
        let wad = self.wad(name)?;
        let last = |name| wad.lumps().iter().rposition(|lump| lump.name.is(name));
        let end = last("PP_END").or(last("P_END")).map_or_else(|| wad.add_namespace("PP"), Ok)?;
        wad.insert(end, lumps).map(|()| new)
    }

    fn file_in_folder(&mut self, path: &Path) -> Result<Lump> {
        let file = lump(&self.name_of(path), self.files.read(path)?);
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_stray = name.starts_with('.')
            || ["~", ".bak", ".orig", "thumbs.db", "desktop.ini"]
                .iter()
                .any(|it| name.ends_with(it));
        if is_stray {
            let warning =
                format!("WadMerge takes every file, so this one is the lump `{}`", file.name);
            self.built.findings.push(
                Finding::warning(warning).within(Printable(path.to_string_lossy().as_bytes())),
            );
        }
        Ok(file)
    }

    fn name_of(&self, file: &Path) -> String {
        stem(file).chars().map(|it| self.substitutions.get(&it).copied().unwrap_or(it)).collect()
    }
}

/// A file's name up to its last dot, even if that is its first character.
fn stem(file: &Path) -> String {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.rsplit_once('.').map_or(&*name, |(stem, _)| stem).into()
}

fn folder_marker(folder: &Path) -> Lump {
    marker(&format!("\\{}", folder.file_name().unwrap_or_default().to_string_lossy()))
}
