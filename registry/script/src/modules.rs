//! Reads scripts, and the modules that they import.

use std::{
    cell::RefCell,
    fs,
    path::{Path, PathBuf},
};

use lumpkit_core::{Error, Result, ResultExt, text};
use rhai::{Engine, Module, ModuleResolver, Position, Scope, Shared};

use crate::{Outcome, explain, throw};

/// Rhai's own resolver recurses without end on a circle of imports.
pub(crate) struct Modules {
    folder: PathBuf,
    loading: RefCell<Vec<PathBuf>>,
}

impl Modules {
    pub(crate) fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.into(), loading: RefCell::default() }
    }

    fn load(&self, engine: &Engine, path: &Path) -> Result<Module> {
        let (source, real_path) = (read_source(path)?, fs::canonicalize(path)?);
        if self.loading.borrow().contains(&real_path) {
            return Err(Error::invalid("this module imports itself"));
        }
        self.loading.borrow_mut().push(real_path);
        let module = (engine.compile(source).map_err(Into::into))
            .and_then(|tree| Module::eval_ast_as_new(Scope::new(), &tree, engine));
        self.loading.borrow_mut().pop();
        module.map_err(|error| explain(*error))
    }
}

impl ModuleResolver for Modules {
    fn resolve(
        &self,
        engine: &Engine,
        _importer: Option<&str>,
        name: &str,
        position: Position,
    ) -> Outcome<Shared<Module>> {
        let path = self.folder.join(name).with_extension("rhai");
        throw(self.load(engine, &path).within(path.display())).map(Shared::new).map_err(
            |mut error| {
                error.set_position(position);
                error
            },
        )
    }
}

/// The source without what an editor or a shell adds: a byte-order mark, CRs, a `#!` line.
pub(crate) fn read_source(path: &Path) -> Result<String> {
    let source = text::utf8(&fs::read(path)?)?.replace("\r\n", "\n");
    Ok(source.strip_prefix("#!").map(|rest| format!("//{rest}")).unwrap_or(source))
}
