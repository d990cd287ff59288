//! The contracts that every lumpkit format is written against.
//!
//! Data flows one way and back again:
//!
//! 1. A [`Container`] reads [`Data`] into an [`Archive`], an ordered list of [`Lump`]s.
//! 2. The archive's [`Outline`] gives each lump its namespace and map.
//! 3. The [`Registry`] asks every [`Format`] about a lump and takes the strongest [`Claim`].
//! 4. A [`Codec`] decodes the bytes to a typed value, and exports that as an [`Editable`].
//!
//! Beside that, [`load`] says which lumps of several archives an engine takes.
//!
//! This crate knows no format. `lumpkit-builtin` registers ours, and `lumpkit-dispatch` holds
//! what is done to whole archives.

mod advice;
mod any_codec;
mod archive;
pub mod code;
mod codec;
mod container;
mod context;
mod conversion;
mod data;
mod editable;
mod error;
mod finding;
mod format;
pub mod json;
mod limits;
pub mod load;
mod name;
mod namespace;
mod option;
mod outline;
pub mod paths;
mod preview;
mod progress;
mod properties;
pub mod records;
mod reference;
mod registry;
pub mod sprite;
pub mod text;

pub use advice::Term;
pub use any_codec::AnyCodec;
pub use archive::{Archive, Lump};
pub use codec::{Codec, Side};
pub use container::{Capabilities, Container, Naming, Sink, WriteOptions};
#[doc(hidden)]
pub use context::Lookups;
pub use context::{Context, Scope};
pub use conversion::Conversion;
pub use data::{Data, Packed};
pub use editable::{Content, Editable};
pub use error::{Error, ErrorKind, Position, Result, ResultExt};
pub use finding::{Finding, Severity};
pub use format::{Candidate, Claim, Confidence, Format, FormatInfo, PictureHeader, Stage};
pub use limits::{Limit, Limits};
pub use name::{Name, ShortName};
pub use namespace::Namespace;
pub use option::FormatOption;
pub use outline::{Map, MapFormat, Outline, Place, Role};
pub use preview::{Mark, Media, Preview};
pub use progress::Progress;
pub use properties::{Properties, Property};
pub use reference::{Need, Reference, ReferenceKind, Relation};
pub use registry::{Handler, Registry};
