//! Operations, as methods of a script's archives.

use lumpkit_core::{Error, Result, WriteOptions, json::Json};
use lumpkit_dispatch::operation::{
    Command, Effect, Form, InputKind, OperationInfo, Operations, Parameter, Product, ValueKind,
};
use rhai::{Array, Dynamic, Engine, Map, NativeCallContext, Position};

use crate::{
    archive::Handle,
    session::Content,
    throw,
    values::{parse, to_dynamic},
};

type Call<'a> = NativeCallContext<'a>;

pub(crate) fn register(engine: &mut Engine, operations: &Operations) {
    for command in operations.iter() {
        register_for(engine, command, |archive: Handle| Ok(vec![archive]));
        if command.info().input.kind == InputKind::Several {
            register_for(engine, command, handles);
        }
    }
}

/// Makes it a method of `T`, with a last argument of options and without it.
fn register_for<T: Clone + 'static>(
    engine: &mut Engine,
    command: &Command,
    inputs: fn(T) -> Result<Vec<Handle>>,
) {
    let name = command.info().full_name().replace([' ', '-'], "_");
    let is_positional =
        |it: &&Parameter| it.is_required && matches!(it.form, Form::Leading | Form::Positional);
    let positional: Vec<_> =
        command.info().parameters.iter().filter(is_positional).map(|it| it.name).collect();
    let command = command.clone();
    let method = move |call: Call<'_>, receiver: T, options: Map| {
        throw(inputs(receiver).and_then(|it| invoke(&command, &it, options, call.call_position())))
    };
    engine.register_fn(&name, method.clone());
    // What a command line gives by position, a script may too.
    let by_position = {
        let (method, names) = (method.clone(), positional.clone());
        move |call: Call<'_>, receiver: T, values: &[&str], mut options: Map| {
            options.extend(
                names.iter().zip(values).map(|(&name, &value)| (name.into(), value.into())),
            );
            method(call, receiver, options)
        }
    };
    let (with, without) = (by_position.clone(), by_position);
    match positional.len() {
        // Without `to`, this is the older method that changes the kind of an archive.
        1 if name == "convert" => {
            engine.register_fn(&name, move |call: Call<'_>, it: T, one: &str, options: Map| {
                match options.contains_key("to") {
                    true => with(call, it, &[one], options),
                    false => throw(inputs(it).and_then(|it| it[0].convert_to_kind(one, options)))
                        .map(Dynamic::from),
                }
            });
        }
        1 => {
            engine.register_fn(&name, move |call: Call<'_>, it: T, one: &str, options: Map| {
                with(call, it, &[one], options)
            });
            engine.register_fn(&name, move |call: Call<'_>, it: T, one: &str| {
                without(call, it, &[one], Map::new())
            });
        }
        2 => {
            engine.register_fn(
                &name,
                move |call: Call<'_>, it: T, one: &str, two: &str, options: Map| {
                    with(call, it, &[one, two], options)
                },
            );
            engine.register_fn(&name, move |call: Call<'_>, it: T, one: &str, two: &str| {
                without(call, it, &[one, two], Map::new())
            });
        }
        _ => {}
    }
    engine
        .register_fn(&name, move |call: Call<'_>, receiver: T| method(call, receiver, Map::new()));
}

pub(crate) fn handles(values: Array) -> Result<Vec<Handle>> {
    let handle = |value: Dynamic| {
        let found = value.type_name();
        let other = || Error::invalid(format_args!("give archives from `open`, and not {found}"));
        value.try_cast().ok_or_else(other)
    };
    values.into_iter().map(handle).collect()
}

fn reads_other_files(info: &OperationInfo) -> bool {
    info.effect == Effect::Builds || info.parameters.iter().any(|it| it.kind == ValueKind::Path)
}

fn invoke(command: &Command, inputs: &[Handle], mut options: Map, at: Position) -> Result<Dynamic> {
    let first = inputs.first().ok_or_else(|| Error::invalid("the array has no archives"))?;
    let mut session = first.session.borrow_mut();
    // What changes its input is saved by `save`, so `output` is no option of those.
    let output = match command.info().effect {
        Effect::Reports | Effect::Edits | Effect::MayEdit | Effect::Derives => None,
        Effect::MakesText | Effect::Builds => options.remove("output"),
        _ => {
            let missing = || Error::invalid("missing field `output` in the options");
            Some(options.remove("output").ok_or_else(missing)?)
        }
    };
    let output = output.map(parse::<String>).transpose()?.map(|path| session.resolve(&path));
    let mut documents: Vec<_> = inputs.iter().map(Handle::document).collect();
    if reads_other_files(command.info()) {
        documents[0] = documents[0].clone().with_pending_files(session.all_pending()?);
    }
    let options: Json = parse(options.into())?;
    let outcome = command.invoke(documents, options, &session.folder, output.as_deref())?;
    if let Some(error) = outcome.shortfall {
        return Err(error);
    }
    if let (Some(product), Some(path)) = (outcome.product, output) {
        let content = match product {
            Product::Archive(mut document) => {
                document.convert_for(&path, false)?;
                Content::Archive(document, WriteOptions::default())
            }
            Product::File(bytes) => Content::Bytes(bytes.into()),
            Product::Folder(folder) => Content::Folder(folder),
        };
        session.write(path, content, at)?;
    }
    for (path, data) in outcome.files {
        let path = session.respell(path);
        session.write(path, Content::Bytes(data), at)?;
    }
    if let Some(edited) = outcome.edited {
        first.set_document(edited);
    }
    to_dynamic(outcome.value)
}
