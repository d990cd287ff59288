//! The layout of FSP1: a table of still sprites, each a record for every opaque pixel.

use binrw::binrw;
use lumpkit_core::{
    Error, Limits, Result,
    records::{self, fit, read_at},
};
use lumpkit_indexed::Image;

use crate::{
    Pool, Sprite,
    pool::{ensure_slots, label},
    sections::{Kind, Reader, Section},
};

#[binrw]
#[brw(magic = b"FSP1")]
struct Header {
    reserved: [u32; 2],
    slots: u32,
}

#[binrw]
struct ImageHeader {
    width: u8,
    height: u8,
    centre_x: u8,
    centre_y: u8,
}

const HEADER_LEN: usize = 16;
const IMAGE_HEADER_LEN: usize = 4;

pub(crate) fn read(file: &[u8], limits: &Limits) -> Result<Pool> {
    let Header { reserved, slots } = read_at(file, 0)?;
    let mut reader = Reader::new(file, limits);
    let offsets =
        reader.words(HEADER_LEN, ensure_slots(slots)? as usize, "the table of sprites")?;
    let mut pool = Pool { slots, reserved, ..Pool::default() };
    for (number, offset) in (0..=u16::MAX).zip(offsets) {
        if offset as usize == file.len() {
            pool.empty_at_end.insert(number);
        } else if offset != 0 {
            let image = read_image(&mut reader, offset as usize);
            let image = image.map_err(|error| error.within(label(number)))?;
            pool.sprites.insert(number, Sprite::new(vec![image]));
        }
    }
    Ok(pool)
}

fn read_image(reader: &mut Reader<'_>, at: usize) -> Result<Image> {
    let header: ImageHeader = read_at(reader.bytes(at, IMAGE_HEADER_LEN, "its header")?, 0)?;
    let mut image = reader.canvas(header.width.into(), header.height.into())?;
    (image.left, image.top) = (header.centre_x.into(), header.centre_y.into());
    reader.draw(&mut image, Kind::Bytes, at, at + IMAGE_HEADER_LEN)?;
    Ok(image)
}

pub(crate) fn write(pool: &Pool) -> Result<Vec<u8>> {
    let header = Header { reserved: pool.reserved, slots: pool.table_len()? };
    let mut offsets = vec![0u32; header.slots as usize];
    let mut file = vec![0; HEADER_LEN + 4 * offsets.len()];
    for (&number, sprite) in &pool.sprites {
        offsets[usize::from(number)] = fit(file.len(), "a sprite's offset")?;
        write_sprite(&mut file, sprite).map_err(|error| error.within(label(number)))?;
    }
    for &number in pool.empty_at_end.iter().filter(|it| !pool.sprites.contains_key(it)) {
        offsets[usize::from(number)] = fit(file.len(), "the file's length")?;
    }
    let start = records::write(&(header, offsets))?;
    file[..start.len()].copy_from_slice(&start);
    Ok(file)
}

fn write_sprite(file: &mut Vec<u8>, sprite: &Sprite) -> Result<()> {
    let [image] = &sprite.frames[..] else {
        let message = format!("it has {} frames, and FSP1 holds one", sprite.frames.len());
        return Err(Error::lossy(message).advise("use FSP2"));
    };
    let start = file.len();
    file.extend(records::write(&ImageHeader {
        width: fit(image.width(), "the width")?,
        height: fit(image.height(), "the height")?,
        centre_x: fit(image.left, "the centre's x")?,
        centre_y: fit(image.top, "the centre's y")?,
    })?);
    let mut section = Section::default();
    for row in image.rows() {
        for x in (0..row.len()).filter(|&x| !row[x].is_hole()) {
            section.push(x, &row[x..=x])?;
        }
        section.end_row();
    }
    section.write(file, start, &[])
}
