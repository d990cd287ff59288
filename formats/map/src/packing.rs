//! Lines may share equal sidedefs. These forms are the same whether or not they do.

use lumpkit_core::{Context, Limit, MapFormat, Result};

const SIDEDEF_LEN: usize = 30;
const NO_SIDE: [u8; 2] = [0xFF; 2];

/// For LINEDEFS, the lines without their sides' numbers. For SIDEDEFS, each line's sides in turn.
pub(crate) fn unpacked_form(lump: &str, context: &Context<'_>) -> Result<Option<Vec<u8>>> {
    let (Some(map), Some(lines), Some(sides), "LINEDEFS" | "SIDEDEFS") =
        (context.map(), context.map_lump("LINEDEFS"), context.map_lump("SIDEDEFS"), lump)
    else {
        return Ok(None);
    };
    context.limits().check(Limit::LumpSize, lines.len().max(sides.len()))?;
    let (lines, sides) = (lines.bytes()?, sides.bytes()?);
    // Both layouts have the special at byte 6, and end with the two sides.
    let (line_len, special) = if map.format == MapFormat::Doom { (14, 6..8) } else { (16, 6..7) };
    if lines.len() % line_len != 0 {
        return Ok(None);
    }
    let numbers = |line: &[u8]| {
        let pair: [[u8; 2]; 2] =
            [0, 2].map(|at| [line[line_len - 4 + at], line[line_len - 3 + at]]);
        pair.map(|side| (side != NO_SIDE).then(|| usize::from(u16::from_le_bytes(side))))
    };
    let mut users = vec![0_u32; 1 << 16];
    lines.chunks(line_len).flat_map(numbers).flatten().for_each(|side| users[side] += 1);

    let mut form = Vec::new();
    for line in lines.chunks(line_len) {
        let has_special = line[special.clone()].iter().any(|&byte| byte != 0);
        if lump == "LINEDEFS" {
            form.extend(&line[..line_len - 4]);
            // A switch or a scroller changes every line that shares its side.
            form.extend(numbers(line).map(|side| match side {
                None => 0,
                Some(side) => 1 + u8::from(has_special && users[side] > 1),
            }));
            continue;
        }
        for side in numbers(line).into_iter().flatten() {
            let Some(record) = sides.get(side * SIDEDEF_LEN..(side + 1) * SIDEDEF_LEN) else {
                return Ok(None);
            };
            form.extend(record);
        }
    }
    Ok(Some(form))
}
