//! Stops a script whose values nest deeply enough for Rhai to overflow the stack.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    ptr,
};

use rhai::{Dynamic, Engine, EvalAltResult, FnPtr, Map, Position};

use crate::Outcome;

const MOST_LEVELS: usize = 1000;
/// A variable is measured again after one use for so many of its parts, so that loops stay quick.
const PARTS_PER_USE: usize = 4;
/// It can grow by a level or so with each use, and the stack has room for these.
const MOST_UNMEASURED_USES: usize = 20_000;

pub(crate) fn register(engine: &mut Engine) {
    let waits = RefCell::new(HashMap::<String, usize>::new());
    #[expect(deprecated, reason = "Rhai marks its newer hooks so, and has no other")]
    engine.on_var(move |name, _, context| {
        let Some(value) = context.scope().get(name).filter(|value| may_nest(value)) else {
            return Ok(None);
        };
        let mut waits = waits.borrow_mut();
        if let Some(wait @ 1..) = waits.get_mut(name) {
            *wait -= 1;
            return Ok(None);
        }
        let parts = Measure::of(value)?.parts;
        waits.insert(name.into(), (parts / PARTS_PER_USE).min(MOST_UNMEASURED_USES));
        Ok(None)
    });
    engine.register_fn("to_json", |map: &mut Map| -> Outcome<String> {
        let mut measure = Measure::default();
        map.values().try_for_each(|value| measure.add(value, 0))?;
        match measure.has_circle {
            true => Err("the value holds a closure that holds the value".into()),
            false => Ok(rhai::format_map_as_json(map)),
        }
    });
}

fn may_nest(value: &Dynamic) -> bool {
    value.is_shared() || value.is_array() || value.is_map() || value.is_fnptr()
}

#[derive(Default)]
struct Measure {
    parts: usize,
    has_circle: bool,
    /// The variables that closures have captured: those that lead here, and all that were seen.
    open: HashSet<*const Dynamic>,
    seen: HashSet<*const Dynamic>,
}

impl Measure {
    fn of(value: &Dynamic) -> Outcome<Self> {
        let mut measure = Self::default();
        measure.add(value, 0).map(|()| measure)
    }

    fn add(&mut self, value: &Dynamic, level: usize) -> Outcome<()> {
        self.parts += 1;
        if level > MOST_LEVELS {
            // Unlike most errors, `try` does not catch this.
            let what = format!("the nesting of a value, at {MOST_LEVELS} levels,");
            return Err(EvalAltResult::ErrorDataTooLarge(what, Position::NONE).into());
        }
        if value.is_shared() {
            // What is locked is being worked on, and so is where the measuring began.
            let captured = value.read_lock::<Dynamic>();
            self.has_circle |= captured.is_none();
            return captured.map_or(Ok(()), |it| self.add_captured(&it, level));
        }
        let mut inner = |part: &Dynamic| self.add(part, level + 1);
        match (value.as_array_ref(), value.as_map_ref(), value.read_lock::<FnPtr>()) {
            (Ok(items), ..) => items.iter().try_for_each(&mut inner),
            (_, Ok(fields), _) => fields.values().try_for_each(&mut inner),
            (.., Some(function)) => function.iter_curry().try_for_each(&mut inner),
            _ => Ok(()),
        }
    }

    fn add_captured(&mut self, value: &Dynamic, level: usize) -> Outcome<()> {
        let address = ptr::from_ref(value);
        self.has_circle |= self.open.contains(&address);
        if self.seen.insert(address) {
            self.open.insert(address);
            self.add(value, level)?;
            self.open.remove(&address);
        }
        Ok(())
    }
}
