//! What lumpkit's text formats share: tokens that keep every byte, and edits that leave the rest
//! of a text alone.
//!
//! ```
//! use lumpkit_lexer::{Edits, Syntax, Tokens};
//!
//! let text = b"footclip 10 // ankle deep\r\n";
//! let tokens = Tokens::of(text, Syntax::ZDOOM);
//! let mut edits = Edits::new(text);
//! edits.replace(tokens.tokens[1].span(), "12");
//! assert_eq!(edits.apply(), b"footclip 12 // ankle deep\r\n");
//! ```

mod edits;
mod game;
pub mod number;
mod report;
pub mod scan;
mod token;

pub use edits::{Edits, Step, align};
pub use game::Game;
pub use lumpkit_core::text::{Lines, nearest};
pub use report::{encoding_problem, error_at, lost_bytes, no_break_space, one_of, suggest};
pub use scan::{Mark, Syntax, Tokens};
pub use token::{Kind, Token, quote, word_or_quote};
