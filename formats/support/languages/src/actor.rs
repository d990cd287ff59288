//! The actors of a DECORATE text, and their states.

use lumpkit_lexer::{Kind, Token};

use crate::{
    Cursor,
    cursor::{is_any, is_bare},
};

/// One `actor` block.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Actor<'t> {
    /// Its class's name.
    pub name: &'t Token,
    /// The class that it inherits from.
    pub parent: Option<&'t Token>,
    /// The class that it takes the place of.
    pub replaces: Option<&'t Token>,
    /// Its editor number.
    pub number: Option<&'t Token>,
    /// All that is between its braces.
    pub body: &'t [Token],
}

/// One piece of a `States` block.
#[derive(Debug, Clone, Copy)]
pub enum State<'t> {
    /// A label, without its colon.
    Label(&'t Token),
    /// `Goto`, `Stop`, `Loop`, `Wait` or `Fail`.
    Flow(&'t Token),
    /// One line of frames.
    Frames {
        /// The sprite's four letters.
        sprite: &'t Token,
        /// A letter for each frame.
        letters: &'t Token,
        /// The duration, and then any flags and action.
        rest: &'t [Token],
    },
}

pub(crate) const FLOW: [&str; 5] = ["goto", "stop", "loop", "wait", "fail"];

/// Every actor of a text, in order.
pub fn actors(tokens: &[Token]) -> Vec<Actor<'_>> {
    let (mut tokens, mut found) = (Cursor(tokens), Vec::new());
    while let Some(token) = tokens.peek() {
        if tokens.block().is_none() && tokens.advance().is_some() && is_bare(token, "actor") {
            found.extend(Actor::after_keyword(&mut tokens));
        }
    }
    found
}

impl<'t> Actor<'t> {
    pub(crate) fn after_keyword(tokens: &mut Cursor<'t>) -> Option<Self> {
        let (mut head, body) = tokens.head_and_block();
        let name = head.value()?;
        let parent = head.skip(":").then(|| head.value()).flatten();
        let replaces = head.skip("replaces").then(|| head.value()).flatten();
        let number = head.advance_if(|token| token.text().parse::<u16>().is_ok_and(|it| it > 0));
        Some(Self { name, parent, replaces, number, body: body.0 })
    }

    /// The tokens of its flags and properties, which is all that is outside its states.
    pub fn properties(&self) -> Vec<&'t [Token]> {
        self.sections().into_iter().map(|(properties, _)| properties.0).collect()
    }

    /// Its labels and frames, in order.
    pub fn states(&self) -> Vec<State<'t>> {
        let mut states = Vec::new();
        for (_, mut block) in self.sections() {
            while let Some(state) = next_state(&mut block) {
                states.push(state);
            }
        }
        states
    }

    /// Runs of properties, each with the `States` block that follows it.
    fn sections(&self) -> Vec<(Cursor<'t>, Cursor<'t>)> {
        let (mut body, mut sections) = (Cursor(self.body), Vec::new());
        while body.peek().is_some() {
            let properties = body.until(|token| is_bare(token, "states"));
            sections.push((properties, body.head_and_block().1));
        }
        sections
    }
}

/// Whether the tokens begin with a label. Two colons are the scope of `Goto Super::See`.
pub(crate) fn is_at_label(tokens: Cursor<'_>) -> bool {
    let is_colon = |at: usize| tokens.0.get(at).is_some_and(|token| token.is_symbol(b':'));
    !is_colon(0) && is_colon(1) && !is_colon(2)
}

fn next_state<'t>(tokens: &mut Cursor<'t>) -> Option<State<'t>> {
    tokens.until(|token| token.kind() != Kind::Symbol);
    let is_label = is_at_label(*tokens);
    let first = tokens.advance()?;
    if is_label {
        tokens.advance();
        return Some(State::Label(first));
    }
    if is_any(first, &FLOW) {
        if first.is("goto") {
            tokens.advance();
            while !is_at_label(*tokens) && tokens.advance_if(|it| !it.starts_line()).is_some() {}
        }
        return Some(State::Flow(first));
    }
    let (letters, start) = (tokens.advance()?, tokens.0);
    if tokens.advance()?.is("random") {
        tokens.parentheses();
    }
    skip_flags_and_action(tokens);
    Some(State::Frames { sprite: first, letters, rest: &start[..start.len() - tokens.0.len()] })
}

/// They end with their line, unless a block follows.
fn skip_flags_and_action(tokens: &mut Cursor<'_>) {
    const FLAGS: [&str; 7] = ["bright", "fast", "slow", "nodelay", "canraise", "offset", "light"];
    while tokens.block().is_none()
        && let Some(word) = tokens.advance_if(|it| !it.starts_line() && !is_any(it, &FLOW))
    {
        tokens.parentheses();
        if !is_any(word, &FLAGS) {
            return;
        }
    }
}
