//! The functions with which a script reaches files.

use std::{cell::RefCell, fs, path, rc::Rc};

use lumpkit_core::{Result, ResultExt, text};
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
        Ok((path.exists() || session.borrow().written(&path).is_some()).into())
    });
    with_path("files", |session, folder| Ok(files(&session.borrow(), folder)?.into()));
    with_path("read_text", |session, path| {
        let file = session.borrow().file(path)?;
        Ok(text::utf8(&file.data.bytes()?).within(path)?.into())
    });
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
        let document = throw(shared.borrow().dispatcher.pack(folder, &output));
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
    let mut paths = Vec::new();
    for file in fs::read_dir(session.resolve(folder).join(".")).within(folder)? {
        let file = file?;
        let name = file.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') && file.path().is_file() {
            // A slash on every system, so that a script that uses the text makes the same bytes.
            let is_closed = folder.is_empty() || folder.ends_with(path::is_separator);
            paths.push(format!("{folder}{}{name}", if is_closed { "" } else { "/" }));
        }
    }
    paths.sort_by_cached_key(|path| (path.to_lowercase(), path.clone()));
    Ok(paths.into_iter().map(Into::into).collect())
}
