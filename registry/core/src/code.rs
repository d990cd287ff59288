//! The [codes](crate::Finding::code) that formats and containers share. None ever changes.
//!
//! A format's finding that has no code gets the format's id.

/// A record names another that the map does not have.
pub const BAD_INDEX: &str = "bad-index";
/// A file is cut short or corrupt.
pub const DAMAGED: &str = "damaged";
/// One name has two definitions.
pub const DEFINED_TWICE: &str = "defined-twice";
/// A map's lumps are missing or out of order.
pub const MAP_LUMPS: &str = "map-lumps";
/// Markers are unbalanced, or not what the engine needs.
pub const MARKERS: &str = "markers";
/// A texture is made of a picture that is not there.
pub const MISSING_PATCH: &str = "missing-patch";
/// A zip has two entries of one path.
pub const REPEATED_PATH: &str = "repeated-path";
/// A text breaks its language's grammar.
pub const SYNTAX: &str = "syntax";
/// Nothing could be checked in a file.
pub const UNCHECKED: &str = "unchecked";
/// A text has a word that the engine does not know, though another engine may.
pub const UNKNOWN_KEYWORD: &str = "unknown-keyword";
/// A line, sector or thing has a special that the engine does not know.
pub const UNKNOWN_SPECIAL: &str = "unknown-special";
/// A lump cannot be read from its archive.
pub const UNREADABLE: &str = "unreadable";

/// Every code of this module.
pub const ALL: &[&str] = &[
    BAD_INDEX,
    DAMAGED,
    DEFINED_TWICE,
    MAP_LUMPS,
    MARKERS,
    MISSING_PATCH,
    REPEATED_PATH,
    SYNTAX,
    UNCHECKED,
    UNKNOWN_KEYWORD,
    UNKNOWN_SPECIAL,
    UNREADABLE,
];
