//! The methods of a script's archives.

use std::{
    cell::{Cell, RefCell},
    path::PathBuf,
    rc::Rc,
};

use lumpkit_core::{
    Error, Result, WriteOptions,
    json::{self, Json, json},
    text,
};
use lumpkit_dispatch::{
    AddOptions, Anchor, Document, Editor, Entry, Excerpt, MergeOptions, NewFile, OnClash,
    operation::Parsed, real_path,
};
use rhai::{Array, Blob, Dynamic, Engine, Map, NativeCallContext};
use serde::Deserialize;

use crate::{
    Operation, Outcome, checking,
    operations::handles,
    session::{Content, Session, Version},
    throw,
    values::{parse, to_bytes, to_dynamic},
};

/// Copies of a handle share one archive, so a script's function can change what it is given.
#[derive(Clone)]
pub(crate) struct Handle {
    pub(crate) session: Rc<RefCell<Session>>,
    editor: Rc<RefCell<Editor>>,
    path: PathBuf,
    /// That of its path when it was opened, or last saved there.
    version: Rc<Cell<Version>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Placing {
    name: Option<String>,
    namespace: Option<String>,
    before: Option<String>,
    after: Option<String>,
    inside: Option<String>,
    slot: Option<String>,
    replace: bool,
    raw: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Saving {
    level: Option<u8>,
    compact: bool,
    shrink: bool,
    lossy: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Merging {
    on_clash: Option<Parsed<OnClash>>,
    lossy: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Renaming {
    refs: bool,
}

/// Registers a method twice: with a last argument of options, and without it.
macro_rules! with_options {
    ($engine:ident, $name:expr, |$handle:ident $(, $argument:ident: $type:ty)*; $options:ident| $body:expr) => {
        let method = move |$handle: Handle, $($argument: $type,)* $options: Map| throw($body);
        $engine.register_fn($name, method);
        $engine.register_fn($name, move |handle: Handle, $($argument: $type),*| method(handle, $($argument,)* Map::new()));
    };
}

pub(crate) fn register(engine: &mut Engine, methods: &[(&'static str, Operation)]) {
    engine.register_type_with_name::<Handle>("Archive");
    register_reading(engine);
    register_editing(engine);
    register_saving(engine);
    for &(name, operation) in methods {
        with_options!(engine, name, |archive; options| {
            parse(options.into()).and_then(|options| to_dynamic(archive.edit(|document| operation(document, options))?))
        });
    }
}

fn register_reading(engine: &mut Engine) {
    engine
        .register_fn("to_string", |archive: Handle| archive.editor.borrow().label().to_string())
        .register_fn("select", |archive: Handle, selector: &str| throw(archive.select(selector)))
        .register_fn("maps", |archive: Handle| {
            let mut maps = Vec::new();
            throw(
                list_maps(&archive.document(), "", &mut maps)
                    .and_then(|()| to_dynamic(maps.into())),
            )
        })
        .register_fn("has", |archive: Handle, selector: &str| {
            let has = |it: Excerpt<'_>| Ok(!it.document.select(&it.selector(selector))?.is_empty());
            throw(archive.editor.borrow_mut().read(selector, has))
        })
        .register_fn("decode", |archive: Handle, selector: &str| {
            archive.read(selector, |entry| to_dynamic(entry.decode()?))
        })
        .register_fn("bytes", |archive: Handle, selector: &str| {
            archive.read(selector, |entry| Ok(Blob::from(entry.read()?)))
        })
        .register_fn("text", |archive: Handle, selector: &str| {
            archive.read(selector, |entry| {
                text::utf8(&entry.read()?).map(String::from).map_err(|error| entry.locate(error))
            })
        });
    with_options!(engine, "check", |archive; options| checking::check(&archive, options));
}

fn register_editing(engine: &mut Engine) {
    with_options!(engine, "add", |archive, path: &str; options| {
        archive.file(path).and_then(|file| archive.add(file, options))
    });
    with_options!(engine, "add_data", |archive, name: &str, data: Dynamic; options| {
        to_bytes(data).and_then(|bytes| {
            let mut file = NewFile::new(name, bytes);
            file.is_trusted = true;
            archive.add(file, options)
        })
    });
    with_options!(engine, "replace", |archive, selector: &str, path: &str; options| {
        archive.file(path).and_then(|mut file| {
            file.raw = parse::<Placing>(options.into())?.raw;
            archive.edit_lump(selector, |document, selector| document.replace(selector, &file))
        })
    });
    engine
        .register_fn("replace_data", |archive: Handle, selector: &str, data: Dynamic| {
            let mut file = NewFile::new("data", throw(to_bytes(data))?);
            file.raw = true;
            throw(
                archive.edit_lump(selector, |document, selector| document.replace(selector, &file)),
            )
        })
        .register_fn("encode", |archive: Handle, selector: &str, value: Dynamic| {
            let value: Json = throw(parse(value))?;
            throw(archive.edit_lump(selector, |document, selector| {
                let (route, index) = document.select_lump(selector)?;
                document.edit_at(&route, |document| document.encode(index, value.clone()))
            }))
        })
        .register_fn("set", |archive: Handle, selector: &str, key: &str, value: Dynamic| {
            let value = match throw(parse(value))? {
                Json::String(text) => text,
                other => other.to_string(),
            };
            throw(archive.edit_lump(selector, |it, lump| it.set(lump, None, key, Some(&value))))
        })
        .register_fn("unset", |archive: Handle, selector: &str, key: &str| {
            throw(archive.edit_lump(selector, |it, lump| it.set(lump, None, key, None)))
        })
        .register_fn("remove", |archive: Handle, selector: &str| {
            throw(archive.edit_lump(selector, |it, lump| Ok(it.remove(&[lump])? as i64)))
        })
        .register_fn("rename", |archive: Handle, selector: &str, name: &str| {
            throw(archive.edit_lump(selector, |it, lump| it.rename(lump, name)))
        })
        .register_fn("move", |archive: Handle, selector: &str, options: Map| {
            throw(archive.edit(|document| {
                let anchor = parse::<Placing>(options.into())?.anchor()?;
                document.move_to(
                    selector,
                    &anchor.ok_or_else(|| Error::invalid("say where, with `before` or `after`"))?,
                )
            }))
        });
    engine.register_fn("rename", |archive: Handle, selector: &str, name: &str, options: Map| {
        throw(archive.edit(|document| match parse::<Renaming>(options.into())?.refs {
            true => to_dynamic(json::to_json(&document.rename_with_uses(selector, name)?)?),
            false => document.rename(selector, name).map(Dynamic::from),
        }))
    });
    with_options!(engine, "merge", |archive, later: Handle; options| archive.merge(&[later], options));
    with_options!(engine, "merge", |archive, later: Array; options| {
        handles(later).and_then(|later| archive.merge(&later, options))
    });
    with_options!(engine, "convert", |archive, kind: &str; options| archive.convert_to_kind(kind, options));
}

fn register_saving(engine: &mut Engine) {
    type Call<'a> = NativeCallContext<'a>;
    engine
        .register_fn("save", |call: Call<'_>, archive: Handle| {
            archive.save(&call, None, Map::new())
        })
        .register_fn("save", |call: Call<'_>, archive: Handle, options: Map| {
            archive.save(&call, None, options)
        })
        .register_fn("save", |call: Call<'_>, archive: Handle, path: &str| {
            archive.save(&call, Some(path), Map::new())
        })
        .register_fn("save", |call: Call<'_>, archive: Handle, path: &str, options: Map| {
            archive.save(&call, Some(path), options)
        });
}

impl Handle {
    pub(crate) fn dynamic(
        session: &Rc<RefCell<Session>>,
        document: Document,
        path: PathBuf,
    ) -> Dynamic {
        let version = Rc::new(session.borrow().version(&path).into());
        let editor = Rc::new(Editor::new(document).into());
        Dynamic::from(Self { session: session.clone(), editor, path, version })
    }

    pub(crate) fn document(&self) -> Document {
        self.editor.borrow_mut().document().clone()
    }

    pub(crate) fn set_document(&self, document: Document) {
        self.editor.replace(Editor::new(document));
    }

    fn file(&self, path: &str) -> Result<NewFile> {
        self.session.borrow().file(path)
    }

    fn edit<T>(&self, change: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        change(self.editor.borrow_mut().document_mut())
    }

    /// For a change to no more than a selector matches, which it gets as the document knows it.
    fn edit_lump<T>(
        &self,
        selector: &str,
        change: impl Fn(&mut Document, &str) -> Result<T>,
    ) -> Result<T> {
        self.editor.borrow_mut().edit(selector, |excerpt| {
            let selector = excerpt.selector(selector);
            change(excerpt.document, &selector)
        })
    }

    fn read<T>(&self, selector: &str, read: impl Fn(Entry<'_>) -> Result<T>) -> Outcome<T> {
        throw(self.editor.borrow_mut().read(selector, |excerpt| {
            let (route, index) = excerpt.document.select_lump(&excerpt.selector(selector))?;
            read(excerpt.document.follow(&route)?.entry(index))
        }))
    }

    fn select(&self, selector: &str) -> Result<Dynamic> {
        to_dynamic(self.editor.borrow_mut().read(selector, |it| describe_all(&it, selector))?)
    }

    fn add(&self, mut file: NewFile, options: Map) -> Result<()> {
        let placing: Placing = parse(options.into())?;
        if let Some(slot) = &placing.slot {
            return self.edit(|document| {
                let path = PathBuf::from(&*file.file_name.to_text());
                let map = document.dispatcher().open_data(&path, file.data)?;
                document.add_map(&map, slot, placing.replace)
            });
        }
        if placing.replace {
            return Err(Error::invalid("`replace` is for the map in a `slot`"));
        }
        let mut options = AddOptions::default();
        options.anchor = placing.anchor()?;
        options.namespace = placing.namespace.as_deref().map(str::parse).transpose()?;
        (options.name, options.inside, file.raw) = (placing.name, placing.inside, placing.raw);
        self.editor.borrow_mut().add(file, &options)
    }

    fn merge(&self, later: &[Self], options: Map) -> Result<Dynamic> {
        let all: Vec<_> = [self].into_iter().chain(later).map(Self::document).collect();
        let (dispatcher, container) = (all[0].dispatcher().clone(), all[0].archive().container());
        let (given, mut options) = (parse::<Merging>(options.into())?, MergeOptions::default());
        options.lossy = given.lossy;
        options.on_clash = given.on_clash.map(Parsed::get).unwrap_or_default();
        let merged = dispatcher.merge_with(all, container, &options)?;
        self.set_document(merged.document);
        let renamed = merged.renamed.iter().map(json::to_json);
        let overrides =
            merged.overrides.iter().map(|it| Ok(json!({ "name": it.name, "part": it.part })));
        to_dynamic(renamed.chain(overrides).collect::<Result<_>>()?)
    }

    /// Makes it another kind of archive.
    pub(crate) fn convert_to_kind(&self, kind: &str, options: Map) -> Result<()> {
        self.edit(|document| {
            let registry = document.dispatcher().registry();
            let container = registry.container_for(format!("archive.{kind}").as_ref())?;
            document.convert(container, parse::<Saving>(options.into())?.lossy)
        })
    }

    fn save(&self, call: &NativeCallContext<'_>, path: Option<&str>, options: Map) -> Outcome<()> {
        let Saving { level, compact, shrink, lossy } = throw(parse(options.into()))?;
        let mut session = self.session.borrow_mut();
        let path = path.map_or_else(|| self.path.clone(), |path| session.resolve(path));
        let is_own = real_path(&path).ok() == real_path(&self.path).ok();
        if is_own && session.version(&path) != self.version.get() {
            let error = Error::invalid("the script has written it since this archive was opened")
                .advise("saving this would undo that, so open it once, or open it again");
            return throw(Err(error.within(path.display())));
        }
        let mut document = self.document();
        throw(document.ensure_may_be_saved_as(&path))?;
        throw(document.convert_for(&path, lossy))?;
        let mut options = WriteOptions::default();
        (options.level, options.compact) = (level, compact);
        if shrink {
            options = throw(document.shrink(options))?;
        }
        throw(session.write(
            path,
            Content::Archive(document.into(), options),
            call.call_position(),
        ))?;
        self.version.set(self.version.get() + Version::from(is_own));
        Ok(())
    }
}

fn describe_all(excerpt: &Excerpt<'_>, selector: &str) -> Result<Json> {
    let (found, mut lumps) = (excerpt.document.select(&excerpt.selector(selector))?, Vec::new());
    for together in found.chunk_by(|one, next| one.route == next.route) {
        let document = excerpt.document.follow(&together[0].route)?;
        for index in together.iter().flat_map(|found| found.lumps.clone()) {
            let mut route = [&together[0].route[..], &[index]].concat();
            route[0] = excerpt.index_in_whole(route[0]);
            let mut lump = document.entry(index).describe();
            lump["index"] = route[route.len() - 1].into();
            lump["selector"] =
                Vec::from_iter(route.iter().map(|it| format!("@{it}"))).join("/").into();
            lumps.push(lump);
        }
    }
    Ok(lumps.into())
}

impl Placing {
    fn anchor(&self) -> Result<Option<Anchor>> {
        match (self.before.clone(), self.after.clone()) {
            (Some(_), Some(_)) => Err(Error::invalid("give `before` or `after`, and not both")),
            (before, after) => Ok(before.map(Anchor::Before).or(after.map(Anchor::After))),
        }
    }
}

fn list_maps(document: &Document, prefix: &str, maps: &mut Vec<Json>) -> Result<()> {
    for map in &document.outline().maps {
        let (format, selector) =
            (map.format.to_string().to_lowercase(), format!("{prefix}@{}", map.lumps.start));
        maps.push(json!({ "name": map.name.to_string(), "format": format, "selector": selector }));
    }
    for entry in document.entries() {
        if let Some(inner) = entry.nested().map_err(|error| entry.locate(error))? {
            list_maps(&inner, &format!("{prefix}@{}/", entry.index()), maps)?;
        }
    }
    Ok(())
}
