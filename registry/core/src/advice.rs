//! Advice that names an option or a command, which each front spells in its own way.

/// Something that advice names, and that the user can reach for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Term {
    /// An option, such as `keep_going`.
    Option(&'static str),
    /// A command, such as `things bake`.
    Command(&'static str),
}

/// A sentence in which `{option NAME}` and `{command NAME}` stand for [`Term`]s.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Advice(pub(crate) &'static str);

impl Advice {
    /// The sentence as a program or a script gets it.
    pub(crate) fn plain(self) -> String {
        self.worded(&|term| match term {
            Term::Option(name) => format!("`{name}`"),
            Term::Command(name) => format!("`{}`", name.replace(' ', "_")),
        })
    }

    /// Spells the terms anew in a text that ends with the [plain](Self::plain) sentence.
    pub(crate) fn reword(self, text: &mut String, spell: &dyn Fn(Term) -> String) {
        let plain = self.plain();
        if let Some(start) = text.rfind(&plain) {
            text.replace_range(start..start + plain.len(), &self.worded(spell));
        }
    }

    fn worded(self, spell: &dyn Fn(Term) -> String) -> String {
        let (mut sentence, mut rest) = (String::new(), self.0);
        while let Some((before, after)) = rest.split_once('{')
            && let Some((inside, after)) = after.split_once('}')
        {
            sentence += before;
            sentence += &match inside.split_once(' ') {
                Some(("option", name)) => spell(Term::Option(name)),
                Some(("command", name)) => spell(Term::Command(name)),
                _ => format!("{{{inside}}}"),
            };
            rest = after;
        }
        sentence + rest
    }
}

#[cfg(test)]
mod tests {
    use super::Term;
    use crate::{Error, Finding};

    const ADVICE: &str = "give {option keep_going}, or use {command things bake}";

    fn shouted(term: Term) -> String {
        let (Term::Option(name) | Term::Command(name)) = term;
        name.to_uppercase()
    }

    #[test]
    fn a_front_spells_the_terms_and_leaves_the_users_text_alone() {
        let error = Error::invalid("no `keep_going` {option x}").suggest(ADVICE).within("a.wad");
        let cause = "a.wad: no `keep_going` {option x}";
        assert_eq!(error.to_string(), format!("{cause}; give `keep_going`, or use `things_bake`"));

        let worded = format!("{cause}; give KEEP_GOING, or use THINGS BAKE");
        assert_eq!(error.clone().worded(&shouted).to_string(), worded);
        assert_eq!(Finding::from(error).worded(&shouted).to_string(), worded);
    }

    #[test]
    fn a_suggestion_follows_other_help() {
        let finding = Finding::note("odd").with_help("mend it").suggest(ADVICE).worded(&shouted);
        assert_eq!(finding.help.unwrap(), "mend it; give KEEP_GOING, or use THINGS BAKE");
    }
}
