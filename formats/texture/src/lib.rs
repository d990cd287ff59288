//! Wall textures (TEXTURE1, TEXTURE2 and PNAMES), and Boom's ANIMATED and SWITCHES.
//!
//! A decoded texture names its patches. Encoding numbers them by the PNAMES in scope, and adds
//! those that it lacks.
//!
//! ```
//! use lumpkit_core::{Codec, Editable, Scope};
//! use lumpkit_texture::Textures;
//!
//! let scope = Scope::default();
//! let file = Editable::file("txt", b"MYWALL 64 128\n* MYBRICK 0 0".to_vec());
//! let list = Textures.import(&file, &scope.context())?;
//! Textures.encode(&list, &scope.context())?;
//! assert_eq!(*scope.amendments()[0].data.bytes()?, *b"\x01\0\0\0MYBRICK\0");
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod animated;
mod binary;
mod built_in;
mod check;
mod codec;
mod compose;
mod compose_text;
mod deutex;
mod keyed;
mod list;
mod pnames;
mod swantbls;
mod switches;

pub use animated::{Animated, Animation};
pub use codec::Textures;
#[doc(hidden)]
pub use compose_text::previews_of_text;
pub use list::{Layout, Patch, Texture, TextureList};
use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Data, Editable, Error, Limit, Registry, Result,
};
use lumpkit_words::Words;
pub use pnames::Pnames;
pub use swantbls::Table;
pub use switches::{Switch, Switches};

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Textures)?;
    registry.register_codec(Pnames)?;
    registry.register_codec(Animated)?;
    registry.register_codec(Switches)
}

/// Whether a file holds the text form of a lump. The binary forms all have a NUL early on.
fn is_text_form(file: &Candidate<'_>) -> bool {
    ["txt", "cfg", "dat"].iter().any(|extension| file.has_extension(extension))
        && !file.head.contains(&0)
}

/// Begins reading a text form. Ours all have a comment, so an empty file is a failed save.
fn words_of(editable: &Editable) -> Result<Words<'_>> {
    match editable.bytes()? {
        [] => Err(Error::invalid("the file is empty").advise("for an empty list, write a comment")),
        text => Words::new(text),
    }
}

fn claim_lump(is_named: bool, lump: &Candidate<'_>) -> Option<Claim> {
    Confidence::Named.when(is_named && lump.len > 0 && !is_text_form(lump), "has the lump's name")
}

fn claim_text(is_named: bool, file: &Candidate<'_>) -> Option<Claim> {
    Confidence::Named.when(is_named && is_text_form(file), "is text under the lump's name")
}

/// Decodes a lump for its references.
fn decoded<C: Codec>(codec: &C, lump: &Data, context: &Context<'_>) -> Result<C::Value> {
    context.limits().check(Limit::LumpSize, lump.len())?;
    codec.decode(&lump.bytes()?, context)
}

/// Keeps the records whose numbers pass.
fn retain<T>(records: &mut Vec<T>, is_kept: &dyn Fn(usize) -> bool) {
    let mut numbers = 0..;
    records.retain(|_| numbers.next().is_some_and(is_kept));
}
