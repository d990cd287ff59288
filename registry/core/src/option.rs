use crate::{
    Error, Registry, Result,
    load::Family,
    text::{Printable, nearest},
};

/// A choice that a format asks its [`Context`](crate::Context::option) for.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct FormatOption {
    /// Its name, in lower case. Formats may share one, such as `game`.
    pub key: &'static str,
    /// What it does, in one line.
    pub help: &'static str,
    /// The values that it takes. If there are none, it takes any text.
    pub values: &'static [&'static str],
}

impl FormatOption {
    const SWITCH: &[&str] = &["true", "false"];

    /// An option that takes any text.
    pub const fn text(key: &'static str, help: &'static str) -> Self {
        Self::one_of(key, &[], help)
    }

    /// An option that takes `true` or `false`.
    pub const fn switch(key: &'static str, help: &'static str) -> Self {
        Self::one_of(key, Self::SWITCH, help)
    }

    /// An option that takes one of these lower-case words.
    pub const fn one_of(
        key: &'static str,
        values: &'static [&'static str],
        help: &'static str,
    ) -> Self {
        Self { key, help, values }
    }

    /// Whether it takes `true` or `false`.
    pub fn is_switch(&self) -> bool {
        self.values == Self::SWITCH
    }
}

impl Registry {
    /// The options of loading, and those that the formats declare. One that several share comes
    /// once for each.
    pub fn options(&self) -> impl Iterator<Item = &'static FormatOption> {
        const ENGINE: FormatOption = FormatOption::one_of("engine", Family::NAMES, "The engine");
        self.handlers().flat_map(|handler| handler.info().options).chain(const { &[ENGINE] })
    }

    /// Refuses an option that no format declares, or a value that none takes. It gives the value
    /// as the format spells it.
    pub fn check_option<'v>(&self, key: &str, value: &'v str) -> Result<&'v str> {
        let declared: Vec<_> = self.options().filter(|option| option.key == key).collect();
        if declared.is_empty() {
            let keys = self.options().map(|option| option.key);
            let unknown = format!("no format takes the option `{}`", Printable(key));
            return Err(among(Error::invalid(unknown), key, keys));
        }
        let values = declared.iter().flat_map(|option| option.values).copied();
        match values.clone().find(|known| known.eq_ignore_ascii_case(value.trim())) {
            Some(known) => Ok(known),
            None if declared.iter().any(|option| option.values.is_empty()) => Ok(value),
            None => {
                let wrong = format!("the option `{key}` cannot be `{}`", Printable(value));
                Err(among(Error::invalid(wrong), value, values))
            }
        }
    }
}

/// Adds the word that was most likely meant, or else all that there are.
fn among(error: Error, word: &str, known: impl Iterator<Item = &'static str>) -> Error {
    let known: std::collections::BTreeSet<_> = known.collect();
    match nearest(word, known.iter().copied()) {
        Some(near) => error.advise(format_args!("did you mean `{near}`?")),
        None if known.is_empty() => error,
        None => error.advise(format_args!("there are {}", Vec::from_iter(known).join(", "))),
    }
}
