"""Draw a small mod with something of each kind that a gallery shows.

Usage: demo.py LUMPKIT OUTPUT.wad
"""

import math
import shutil
import subprocess
import sys
import tempfile
import wave
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw

# Each is a ramp of 32 shades in the palette.
GREY, CLAY, MOSS, WATER, EMBER, GOLD, PLUM, BARK = range(8)
HUES = [
    (255, 255, 255),
    (255, 140, 100),
    (130, 255, 120),
    (90, 180, 255),
    (255, 80, 50),
    (255, 220, 90),
    (220, 130, 255),
    (220, 170, 110),
]

Colour = tuple[int, ...]


def shade(hue: int, light: float) -> Colour:
    level = round(max(0.0, min(1.0, light)) * 31)
    return tuple(channel * level // 31 for channel in HUES[hue])


def grain(x: int, y: int) -> float:
    return (x * 7919 + y * 104729) ** 2 % 97 / 800


def paint(width: int, height: int, pixel: Callable[[int, int], Colour]) -> Image.Image:
    image = Image.new("RGBA", (width, height))
    image.putdata([pixel(x, y) for y in range(height) for x in range(width)])
    return image


def brick(x: int, y: int) -> Colour:
    x += y // 16 % 2 * 16
    if x % 32 < 2 or y % 16 < 2:
        return shade(GREY, 0.22)
    return shade(CLAY, 0.62 - y % 16 / 90 - grain(x, y) + grain(x // 32, y // 16))


def pool(x: int, y: int) -> Colour:
    swell = math.sin(y * math.tau / 16 + 2 * math.sin(x * math.tau / 32))
    return shade(WATER, 0.55 + swell / 6)


def tiles(x: int, y: int) -> Colour:
    hue = [MOSS, BARK][(x // 16 + y // 16) % 2]
    return shade(hue, (0.5 if x % 16 and y % 16 else 0.25) - grain(x, y))


def ball(width: int, height: int, hue: int) -> Image.Image:
    def pixel(x: int, y: int) -> Colour:
        across, down = (2 * x + 1) / width - 1, (2 * y + 1) / height - 1
        if math.hypot(across, down) > 1:
            return (0, 0, 0, 0)
        return shade(hue, 1 - math.hypot(across + 0.35, down + 0.45) / 2.1)

    return paint(width, height, pixel)


def blob(width: int, height: int, hue: int) -> Image.Image:
    image = ball(width, height, hue)
    pen, x, y = ImageDraw.Draw(image), width // 2, height // 3
    for eye in (x - 10, x + 2):
        pen.ellipse((eye, y - 3, eye + 7, y + 5), shade(GREY, 1))
        pen.rectangle((eye + 3, y + 1, eye + 5, y + 3), shade(GREY, 0))
    pen.arc((x - 8, y + 3, x + 7, y + 13), 20, 160, shade(hue, 0.15), 2)
    return image


def write_sources(folder: Path) -> None:
    images = {
        "mod/sprites/bloba0": blob(40, 40, MOSS),
        "mod/sprites/blobb0": blob(46, 32, MOSS),
        "mod/sprites/blobc0": blob(34, 46, PLUM),
        "mod/patches/brick": paint(64, 128, brick),
        "mod/patches/lamp": ball(32, 32, GOLD),
        "mod/patches/porthole": ball(48, 48, WATER),
        "mod/flats/pool": paint(64, 64, pool),
        "mod/flats/tiles": paint(64, 64, tiles),
        **{f"sparks/1_{n}": ball(32 - 6 * n, 32 - 6 * n, EMBER) for n in range(3)},
    }
    for name, image in images.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        image.save(folder / f"{name}.png")
    mod = folder / "mod"
    colours = (shade(index // 32, index % 32 / 31) for index in range(256))
    (mod / "playpal.lmp").write_bytes(b"".join(map(bytes, colours)))
    (mod / "texture1.txt").write_text(
        "LAMPWALL 128 128\n* BRICK 0 0\n* BRICK 64 0\n* LAMP 48 32\n"
        "PORTWALL 64 128\n* BRICK 0 0\n* PORTHOLE 8 24\n"
    )
    (mod / "skindef.txt").write_text(
        '[Info]\nName = "Blob"\nSprite = BLOB\n\n[Running]\nRate = 8\nFrames = AB\n'
    )
    with wave.open(str(mod / "dschime.wav"), "wb") as sound:
        sound.setparams((1, 1, 11025, 0, "NONE", ""))
        levels = (math.sin(n / 3) * (1 - n / 5512) for n in range(5512))
        sound.writeframes(bytes(round(128 + 100 * level) for level in levels))
    (mod / "maps").mkdir()
    shutil.copy(Path(__file__).parents[1] / "demo.wad", mod / "maps/map01.wad")


def main() -> None:
    lumpkit, output = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        write_sources(Path(folder))
        for command in [
            "encode sparks --format fsp2 -o mod/sparks.lmp",
            "pack mod -o out.wad --lossy",
            *(
                f"set out.wad BLOB{frame}0 {offset}"
                for frame, left, top in [("A", 20, 38), ("B", 23, 30), ("C", 17, 44)]
                for offset in [f"left {left}", f"top {top}"]
            ),
            "things convert out.wad",
            "things set out.wad --map MAP01 --type 3001 --on pain --special 11 --args 1,8",
        ]:
            subprocess.run([lumpkit, "-q", *command.split()], cwd=folder, check=True)
        shutil.copy(Path(folder) / "out.wad", output)


if __name__ == "__main__":
    main()
