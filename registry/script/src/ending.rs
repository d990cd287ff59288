//! `exit`, whose status Rhai itself would drop.

use std::{cell::Cell, rc::Rc};

use rhai::{Dynamic, Engine, EvalAltResult, Position};

use crate::Outcome;

/// Gives the place where the status will be.
pub(crate) fn register(engine: &mut Engine) -> Rc<Cell<u8>> {
    let status = Rc::new(Cell::new(0));
    let shared = status.clone();
    engine.register_fn("exit", move |value: Dynamic| -> Outcome<()> {
        let number = if value.is_unit() { Ok(0) } else { value.as_int() };
        let Some(status) = number.ok().and_then(|number| u8::try_from(number).ok()) else {
            return Err("`exit` takes a status from 0 to 255; for a message, use `throw`".into());
        };
        shared.set(status);
        Err(Box::new(match status {
            0 => EvalAltResult::Exit(Dynamic::UNIT, Position::NONE),
            _ => EvalAltResult::ErrorTerminated(value, Position::NONE),
        }))
    });
    status
}
