//! The names that WadMerge gives lumps.

use lumpkit_core::Name;

/// The first eight characters in upper case, with `-` for each that WadMerge does not allow.
pub(crate) fn valid(name: &str) -> Name {
    let allowed = |it: char| match it {
        _ if it.is_ascii_alphanumeric() || r"[]-_+\^@#%&={}()$*!".contains(it) => {
            it.to_ascii_uppercase()
        }
        _ if it.is_whitespace() => ' ',
        // It writes names in ASCII.
        _ if it.is_alphanumeric() => '?',
        _ => '-',
    };
    let name = if name.trim().is_empty() { "-" } else { name };
    String::from_iter(name.chars().take(8).take_while(|&it| it != '\0').map(allowed)).into()
}

/// Whether a lump of this name belongs to the map before it.
pub(crate) fn is_of_map(name: &Name) -> bool {
    #[rustfmt::skip]
    const LUMPS: [&str; 17] = [
        "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS",
        "REJECT", "BLOCKMAP", "BEHAVIOR", "TEXTMAP", "ZNODES", "DIALOGUE", "PWADINFO", "LIGHTMAP",
        "ENDMAP",
    ];
    const STARTS: [&str; 4] = ["GL_", "GX_", "LM_", "SCRIPT"];
    // WadMerge does not know special tables, and would cut them off a map that needs them.
    LUMPS.iter().chain(&["SPECIALS"]).any(|lump| name.is(lump))
        || STARTS.iter().any(|start| name.as_bytes().starts_with(start.as_bytes()))
}
