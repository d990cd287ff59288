//! The layout of FSP2: slots lead to frame tables, and each step of those to four images, which
//! are one picture packed for each alignment on the screen.

use binrw::binrw;
use lumpkit_core::{
    Error, Limits, Result,
    records::{self, fit, read_at},
};
use lumpkit_indexed::Image;

use crate::{
    MAX_FRAMES, Pool, Sprite,
    playback::usual_steps,
    pool::{ensure_slots, label},
    sections::{Kind, Reader, Section, ensure_width, pack},
};

#[binrw]
#[brw(magic = b"FSP2")]
struct Header {
    slots: u32,
    reserved: u32,
}

#[binrw]
struct ImageHeader {
    height: u16,
    width: u16,
    centre_y: i16,
    centre_x: i16,
    /// For each of [`SECTIONS`], its offset above an unused byte, or 0.
    sections: [u32; 3],
    reserved: u32,
}

const HEADER_LEN: usize = 12;
const IMAGE_HEADER_LEN: usize = 24;
/// Blocks of 28 or 12 pixels, words of 4, and single pixels.
const SECTIONS: [Kind; 3] = [Kind::Runs, Kind::Runs, Kind::Bytes];
const FILLER: u32 = 0x0012_0969;

/// For each plot position modulo 4, an image's offset above its flags.
type Step = [u32; 4];

/// The pool, and the sprites whose four copies are not one picture.
pub(crate) fn read(file: &[u8], limits: &Limits) -> Result<(Pool, Vec<u16>)> {
    let Header { slots, reserved } = read_at(file, 0)?;
    let mut reader = Reader::new(file, limits);
    let table = reader.words(HEADER_LEN, ensure_slots(slots)? as usize, "the table of sprites")?;
    let mut pool = Pool { slots, reserved: [reserved, 0], ..Pool::default() };
    let mut uneven = Vec::new();
    for (number, slot) in (0..=u16::MAX).zip(table).filter(|&(_, slot)| slot != 0) {
        let (sprite, is_even) =
            read_sprite(&mut reader, slot).map_err(|error| error.within(label(number)))?;
        pool.sprites.insert(number, sprite);
        uneven.extend((!is_even).then_some(number));
    }
    Ok((pool, uneven))
}

fn read_sprite(reader: &mut Reader<'_>, slot: u32) -> Result<(Sprite, bool)> {
    let (at, mask) = ((slot >> 8) as usize, usize::from(slot as u8));
    let words = reader.words(at, 4 * (mask + 1), "its frame table")?;
    let (mut starts, mut frames, mut order, mut is_even) = (vec![], vec![], vec![], true);
    for step in words.as_chunks().0 {
        let offsets = Step::map(*step, |word| (word >> 8) as usize);
        let frame = starts.iter().position(|&start| start == offsets[0]).unwrap_or(frames.len());
        if frame == MAX_FRAMES {
            return Err(Error::unsupported(format_args!("it has more than {MAX_FRAMES} frames")));
        }
        if frame == frames.len() {
            let image = read_image(reader, offsets[0])?;
            for copy in (1..4).filter(|&copy| !offsets[..copy].contains(&offsets[copy])) {
                is_even &= read_image(reader, offsets[copy])? == image;
            }
            starts.push(offsets[0]);
            frames.push(image);
        }
        order.push(frame as u8);
    }
    let order = (order != usual_steps(frames.len())).then_some(order);
    Ok((Sprite { frames, order }, is_even))
}

fn read_image(reader: &mut Reader<'_>, at: usize) -> Result<Image> {
    let header: ImageHeader = read_at(reader.bytes(at, IMAGE_HEADER_LEN, "an image")?, 0)?;
    let mut image = reader.canvas(header.width.into(), header.height.into())?;
    (image.left, image.top) = (header.centre_x.into(), header.centre_y.into());
    for (word, kind) in header.sections.into_iter().zip(SECTIONS).filter(|&(word, _)| word != 0) {
        let start = at + (word >> 8) as usize;
        reader.draw(&mut image, kind, start, start)?;
    }
    Ok(image)
}

pub(crate) fn write(pool: &Pool) -> Result<Vec<u8>> {
    let header = Header { slots: pool.table_len()?, reserved: pool.reserved[0] };
    let mut slots = vec![0; header.slots as usize];
    let (mut tables_end, mut orders) = (HEADER_LEN + 4 * slots.len(), Vec::new());
    for (&number, sprite) in &pool.sprites {
        let order = sprite.steps().map_err(|error| error.within(label(number)))?;
        let mask = (order.len() - 1) as u8;
        slots[usize::from(number)] = pack(tables_end, mask, "a frame table's offset")?;
        tables_end += size_of::<Step>() * order.len();
        orders.push(order);
    }
    let (mut file, mut tables) = (vec![0; tables_end], Vec::<Step>::new());
    for ((&number, sprite), order) in pool.sprites.iter().zip(orders) {
        let steps = sprite.frames.iter().map(|image| write_copies(&mut file, image));
        let steps =
            steps.collect::<Result<Vec<_>>>().map_err(|error| error.within(label(number)))?;
        tables.extend(order.into_iter().map(|frame| steps[usize::from(frame)]));
    }
    file[..tables_end].copy_from_slice(&records::write(&(header, slots, tables))?);
    Ok(file)
}

fn write_copies(file: &mut Vec<u8>, image: &Image) -> Result<Step> {
    ensure_width(image.width())?;
    let mut step = Step::default();
    for (plot_x, word) in (0i32..).zip(&mut step) {
        // The centre lands on the plot position, so this is the alignment of the left edge.
        let shift = plot_x.wrapping_sub(image.left).rem_euclid(4) as u8;
        *word = pack(file.len(), shift, "an image's offset")
            .map_err(|error| error.advise("split the sprites between files"))?;
        write_image(file, image, shift.into())?;
    }
    Ok(step)
}

fn write_image(file: &mut Vec<u8>, image: &Image, shift: usize) -> Result<()> {
    let mut header = ImageHeader {
        height: fit(image.height(), "the height")?,
        width: fit(image.width(), "the width")?,
        centre_y: fit(image.top, "the centre's y")?,
        centre_x: fit(image.left, "the centre's x")?,
        sections: [0; 3],
        reserved: 0,
    };
    let start = file.len();
    file.resize(start + IMAGE_HEADER_LEN, 0);
    for (index, section) in split(image, shift)?.iter().enumerate().filter(|it| !it.1.is_empty()) {
        header.sections[index] = pack(file.len() - start, 0, "a section's offset")?;
        // The pixels of the first run begin on a 16-byte boundary, after its position.
        let pixels_at = file.len() + section.table_len() + 4;
        let fill = match SECTIONS[index] {
            Kind::Runs => (pixels_at.next_multiple_of(16) - pixels_at) / 4,
            Kind::Bytes => 0,
        };
        section.write(file, file.len(), &[FILLER; 3][..fill])?;
    }
    file[start..start + IMAGE_HEADER_LEN].copy_from_slice(&records::write(&header)?);
    Ok(())
}

/// Puts each pixel in the longest record that can take it.
fn split(image: &Image, shift: usize) -> Result<[Section; 3]> {
    let mut sections: [Section; 3] = Default::default();
    for row in image.rows() {
        let mut x = 0;
        while x < row.len() {
            let reach = if (x + shift).is_multiple_of(4) { 28 } else { 1 };
            let opaque = row[x..].iter().take(reach).take_while(|pixel| !pixel.is_hole()).count();
            let (section, len) = match opaque {
                28 => (0, 28),
                12.. => (0, 12),
                4.. => (1, 4),
                _ => (2, 1),
            };
            if opaque > 0 {
                sections[section].push(x, &row[x..x + len])?;
            }
            x += len;
        }
        sections.iter_mut().for_each(Section::end_row);
    }
    Ok(sections)
}
