"""Compare an extracted folder with what omgifol and DeuTex make of the same WAD.

Usage: compare.py WAD FOLDER DEUTEX_FOLDER. It prints how many lumps of each kind agree.
"""

import struct
import sys
import wave
from collections import Counter
from pathlib import Path

import omg
from PIL import Image


def visible(path: Path) -> tuple[tuple[int, int], bytes]:
    image = Image.open(path).convert("RGBA")
    ground = Image.new("RGBA", image.size, (1, 2, 3, 0))
    ground.paste(image, mask=image)
    return image.size, ground.tobytes()


def offsets(path: Path) -> tuple[int, ...]:
    before_pixels = path.read_bytes().partition(b"IDAT")[0]
    _, found, rest = before_pixels.partition(b"grAb")
    return struct.unpack(">ii", rest[:8]) if found else (0, 0)


def sound(path: Path) -> tuple[int, bytes]:
    with wave.open(str(path)) as file:
        return file.getframerate(), file.readframes(file.getnframes())


def is_same_sound(ours: Path, theirs: Path) -> bool:
    rate, samples = sound(ours)
    # DeuTex leaves the padding in.
    padded = samples[:1] * 16 + samples + samples[-1:] * 16
    return sound(theirs) in [(rate, samples), (rate, padded)]


def main() -> None:
    wad, ours, theirs = omg.WadIO(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3])
    agreed: Counter[str] = Counter()
    for path in sorted(ours.glob("*/*")):
        twin = theirs / path.parent.name / path.name.lower()
        if path.parent.name == "flats":
            # DeuTex would make holes of index 247.
            image = Image.open(path)
            assert image.tobytes() == wad.read(path.stem), path
            assert bytes(image.getpalette() or []) == wad.read("PLAYPAL")[:768], path
        elif path.suffix == ".png":
            assert visible(path) == visible(twin), path
            lump = omg.Graphic(wad.read(path.stem.replace("^", "\\")))
            assert offsets(path) == lump.offsets, path
        elif path.suffix == ".wav":
            assert is_same_sound(path, twin), path
        elif path.suffix == ".txt" and path.stem.startswith("DP"):
            assert path.read_text().split() == twin.read_text().split(), path
        else:
            continue
        agreed[path.suffix] += 1
    print(agreed[".png"], agreed[".wav"], agreed[".txt"])


if __name__ == "__main__":
    main()
