use lumpkit_lexer::{Kind, Token};

/// The tokens that are still to be read.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cursor<'t>(pub &'t [Token]);

impl<'t> Cursor<'t> {
    /// Takes the next token.
    pub fn advance(&mut self) -> Option<&'t Token> {
        self.0.split_off_first()
    }

    /// The next token.
    pub fn peek(&self) -> Option<&'t Token> {
        self.0.first()
    }

    /// Takes the next token if it passes a test.
    pub fn advance_if(&mut self, test: impl FnOnce(&Token) -> bool) -> Option<&'t Token> {
        self.peek().filter(|token| test(token)).and_then(|_| self.advance())
    }

    /// Takes the next token if it is this word, in any letter case.
    pub fn skip(&mut self, word: &str) -> bool {
        self.advance_if(|token| token.is(word)).is_some()
    }

    /// Takes the next token unless it is a symbol.
    pub fn value(&mut self) -> Option<&'t Token> {
        self.advance_if(|token| token.kind() != Kind::Symbol)
    }

    /// Takes the tokens before the first that passes a test.
    pub fn until(&mut self, test: impl Fn(&Token) -> bool) -> Self {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().position(test).unwrap_or(self.0.len()));
        Self(taken)
    }

    /// Takes the tokens that are left on the line.
    pub fn rest_of_line(&mut self) -> Self {
        self.until(Token::starts_line)
    }

    /// If a `{` comes next, takes it and its partner, and gives what they enclose.
    pub fn block(&mut self) -> Option<Self> {
        self.enclosed(b'{', b'}')
    }

    /// The same for `(`.
    pub fn parentheses(&mut self) -> Option<Self> {
        self.enclosed(b'(', b')')
    }

    fn enclosed(&mut self, open: u8, close: u8) -> Option<Self> {
        self.advance_if(|token| token.is_symbol(open))?;
        let mut depth = 1_usize;
        let is_partner = |token: &Token| {
            depth += usize::from(token.is_symbol(open));
            depth -= usize::from(token.is_symbol(close));
            depth == 0
        };
        let inside;
        (inside, self.0) =
            self.0.split_at(self.0.iter().position(is_partner).unwrap_or(self.0.len()));
        self.advance();
        Some(Self(inside))
    }

    /// Takes a statement: all before the next `{`, and then what that encloses.
    pub fn head_and_block(&mut self) -> (Self, Self) {
        let head = self.until(|token| token.is_symbol(b'{'));
        (head, self.block().unwrap_or_default())
    }
}

/// Whether a token is one of these words, in any letter case.
pub(crate) fn is_any(token: &Token, words: &[&str]) -> bool {
    words.iter().any(|word| token.is(word))
}

/// Whether a token is a word outside quotes, and this one.
pub(crate) fn is_bare(token: &Token, word: &str) -> bool {
    token.kind() == Kind::Word && token.is(word)
}

pub(crate) fn is_number(token: &Token) -> bool {
    lumpkit_lexer::number::float(&token.text()).is_some()
}

/// The text of some tokens, for telling whether two definitions say the same.
pub(crate) fn meaning(tokens: &[Token]) -> String {
    let words = tokens.iter().filter(|token| !matches!(token.raw(), b"=" | b","));
    words.map(|token| token.text().to_ascii_lowercase()).collect::<Vec<_>>().join(" ")
}
