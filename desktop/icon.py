"""The program's picture on Windows: a heart on a card, on green felt."""

from pathlib import Path

from PIL import Image, ImageDraw

_FELT, _HEART = "#17573b", "#c1121f"


def draw_icon(path: Path) -> Path:
    picture = Image.new("RGBA", (256, 256))
    draw = ImageDraw.Draw(picture)
    draw.rounded_rectangle((4, 4, 251, 251), 44, _FELT)
    draw.rounded_rectangle((56, 30, 200, 226), 18, "white")
    for left in (78, 124):
        draw.ellipse((left, 80, left + 54, 134), _HEART)
    draw.polygon([(84, 124), (128, 108), (172, 124), (128, 180)], _HEART)
    picture.save(path)
    return path
