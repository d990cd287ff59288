//! The functions with which a script reaches files.

use std::{cell::RefCell, collections::BTreeSet, fs, path, rc::Rc};

use lumpkit_core::{Result, ResultExt};
use rhai::{Array, Engine, NativeCallContext};

use crate::{
    archive::Handle,
    session::{Content, Session},
    throw,
};

pub(crate) fn register(engine: &mut Engine, session: &Rc<RefCell<Session>>) {
    let mut with_path =
        |name, function: fn(&Rc<RefCell<Session>>, &str) -> Result<rhai::Dynamic>| {
            let session = session.clone();
            engine.register_fn(name, move |path: &str| throw(function(&session, path)));
        };
    with_path("open", |session, path| {
        let path = session.borrow().resolve(path);
        let document = session.borrow().open(&path)?;
        Ok(Handle::dynamic(session, document, path))
    });
    with_path("create", |session, path| {
        let path = session.borrow().resolve(path);
        session.borrow().watch(&path);
        let document = session.borrow().dispatcher.create(&path)?;
        Ok(Handle::dynamic(session, document, path))
    });
    with_path("base", |session, path| {
        let mut session = session.borrow_mut();
        let base = session.open(&session.resolve(path))?;
        session.dispatcher = session.dispatcher.with_base_document(base);
        Ok(().into())
    });
    with_path("exists", |session, path| {
        let path = session.borrow().resolve(path);
        Ok(session.borrow().exists(&path)?.into())
    });
    with_path("files", |session, folder| Ok(files(&session.borrow(), folder)?.into()));
    with_path("read_text", |session, path| Ok(session.borrow().read_text(path)?.into()));
    with_path("from_shell", |_, path| Ok(path::absolute(path)?.to_string_lossy().as_ref().into()));

    let shared = session.clone();
    engine.register_fn("option", move |key: &str, value: &str| {
        let dispatcher = &mut shared.borrow_mut().dispatcher;
        *dispatcher =
            dispatcher.with_option(key, throw(dispatcher.registry().check_option(key, value))?);
        throw(Ok(()))
    });
    let shared = session.clone();
    engine.register_fn("pack", move |folder: &str, output: &str| {
        let (folder, output) = (shared.borrow().resolve(folder), shared.borrow().resolve(output));
        let dispatcher = shared.borrow().dispatcher_for(&folder);
        let document = throw(dispatcher.and_then(|it| it.pack(folder, &output)));
        document.map(|document| Handle::dynamic(&shared, document, output))
    });
    let shared = session.clone();
    engine.register_fn("write_text", move |call: NativeCallContext<'_>, path: &str, text: &str| {
        let path = shared.borrow().resolve(path);
        throw(shared.borrow_mut().write(path, Content::Bytes(text.into()), call.call_position()))
    });
}

/// The paths of a folder's visible files, sorted, so that a build does not depend on the disk.
fn files(session: &Session, folder: &str) -> Result<Array> {
    let (root, mut names) = (path::absolute(session.resolve(folder).join("."))?, BTreeSet::new());
    for file in fs::read_dir(&root).within(folder)? {
        let file = file?;
        names.extend(file.path().is_file().then(|| file.file_name()));
    }
    for (file, data) in session.pending_below(&root)? {
        match (file.file_name().filter(|_| file.parent() == Some(&root)), data) {
            (Some(name), Some(_)) => drop(names.insert(name.into())),
            (Some(name), None) => drop(names.remove(name)),
            (None, _) => {}
        }
    }
    // A slash on every system, so that a script that uses the text makes the same bytes.
    let slash = if folder.is_empty() || folder.ends_with(path::is_separator) { "" } else { "/" };
    let visible = names.iter().map(|name| name.to_string_lossy()).filter(|it| !it.starts_with('.'));
    let mut paths: Vec<_> = visible.map(|name| format!("{folder}{slash}{name}")).collect();
    paths.sort_by_cached_key(|path| (path.to_lowercase(), path.clone()));
    Ok(paths.into_iter().map(Into::into).collect())
}
