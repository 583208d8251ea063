"""Drawings, and photos of them as a phone would take them."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from PIL.ImageFont import load_default
from scipy.ndimage import binary_dilation

from mark1.camera import grey
from mark1.camera.dust import only_drawing
from mark1.camera.pipeline import clean

GLYPHS = {
    "F": [[(0.25, 1), (0.25, 0), (0.8, 0)], [(0.25, 0.48), (0.7, 0.48)]],
    "E": [[(0.8, 1), (0.2, 1), (0.2, 0), (0.8, 0)], [(0.2, 0.5), (0.7, 0.5)]],
    "A": [[(0.1, 1), (0.5, 0), (0.9, 1)], [(0.25, 0.65), (0.75, 0.65)]],
    "O": [[(0.5 + 0.4 * np.cos(t), 0.5 + 0.5 * np.sin(t)) for t in np.linspace(0, 2 * np.pi, 50)]],
    "H": [[(0.15, 0), (0.15, 1)], [(0.85, 0), (0.85, 1)], [(0.15, 0.5), (0.85, 0.5)]],
    "i": [[(0.5, 0.35), (0.5, 1)], [(0.5, 0), (0.5, 0.01)]],
    "j": [[(0.7, 0.45), (0.7, 0.85), (0.55, 1), (0.35, 0.8)], [(0.7, 0), (0.7, 0.01)]],
    "=": [[(0, 0.3), (1, 0.3)], [(0, 0.7), (1, 0.7)]],
    "": [],
    "L": [[(0.25, 0), (0.25, 1), (0.8, 1)]],
    "I": [[(0.5, 0), (0.5, 1)]],
    "X": [[(0.15, 0), (0.85, 1)], [(0.85, 0), (0.15, 1)]],
    "T": [[(0.1, 0), (0.9, 0)], [(0.5, 0.18), (0.5, 1)]],  # its strokes do not meet
    "K": [[(0.2, 0), (0.2, 1)], [(0.8, 0), (0.31, 0.5), (0.8, 1)]],  # nor do these
    "-": [[(0.2, 0.5), (0.8, 0.5)]],
    ".": [[(0.3, 1), (0.3, 0.99)]],
    "□": [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]],
}


def drawing(glyph="F", canvas=(400, 400), size=0.7, pen=0.08, at=(0.5, 0.5), filled=False):
    """Ink from 0 to 1. `size` is a share of the canvas, and `pen` a share of the size."""
    fine = 2 if max(canvas) < 1500 else 1
    image = Image.new("L", (canvas[0] * fine, canvas[1] * fine))
    draw, side = ImageDraw.Draw(image), size * min(image.size)
    radius = pen * side / 2
    for stroke in GLYPHS[glyph]:
        points = (np.array(stroke) - 0.5) * side + np.array(at) * image.size
        draw.line(points.ravel().tolist(), 255, max(1, round(2 * radius)))
        if filled:
            draw.polygon(points.ravel().tolist(), 255)
        for x, y in points:
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
    return np.asarray(image.reduce(fine), np.float32) / 255


def writing(text, height=40, pitch=1.15, size=1.0, angle=0, pen=0.08):
    """The ink of a page, on which each character has a cell `pitch` heights wide and 2 tall."""
    lines, tile = text.split("\n"), 2 * height
    across = round(pitch * height * (max(map(len, lines)) - 1))
    ink = np.zeros((tile * (len(lines) + 2), across + 3 * tile), np.float32)
    for row, line in enumerate(lines, 1):
        for column, glyph in enumerate(line):
            cell = ink[row * tile :, tile + round(column * pitch * height) :][:tile, :tile]
            np.maximum(cell, drawing(glyph.strip(), (tile, tile), size / 2, pen), out=cell)
    return np.array(Image.fromarray(ink).rotate(angle, Image.Resampling.BILINEAR, expand=True))


def on_white(ink):
    return (255 - 255 * ink).round().astype(np.uint8)


def clouds(shape, cells, rng):
    """Smooth noise between about -1 and 1, with so many cells down and across."""
    coarse = Image.fromarray(rng.uniform(-1, 1, cells).astype(np.float32))
    return np.asarray(coarse.resize(shape[::-1], Image.Resampling.BICUBIC))


def photo(
    ink,
    pen=(30, 30, 40),
    paper=(238, 235, 226),
    rules=None,
    rule=(165, 190, 220),
    margin=False,
    tilt=2.0,
    bend=0.0,
    desk=None,
    wood=(95, 62, 38),
    light=None,
    grainy=False,
    dust=0,
    noise=3.0,
    quality=80,
    seed=0,
):
    """A JPEG of the ink on paper. The drawing stays upright, and the paper is tilted under it."""
    rng = np.random.default_rng(seed)
    height, width = shape = ink.shape
    side = min(shape)
    y, x = np.mgrid[:height, :width].astype(np.float32)
    y, x = (y - height / 2) / side, (x - width / 2) / side
    cos, sin = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    u, v = x * cos + y * sin, (y * cos - x * sin) * (1 + 0.05 * x) + bend * x * x
    scene = np.ones((*shape, 3), np.float32) * np.float32(paper)

    def paint(cover, colour):
        scene[:] += np.clip(cover, 0, 1)[..., None] * (np.float32(colour) - scene)

    def line(distance):
        return 0.5 + max(0.7, side / 450) - np.abs(distance) * side

    for along in {None: [], "lined": [v], "squared": [u, v]}[rules]:
        paint(line(along % 0.09 - 0.045), rule)
    if margin:
        paint(line(u + 0.33), (215, 80, 90))
    paint(ink * (0.8 + 0.3 * clouds(shape, (height // 3, width // 3), rng) if grainy else 1), pen)
    for _ in range(dust):
        row, column = rng.integers(shape)
        scene[row : row + 1 + side // 300, column : column + 1 + side // 300] = 30
    if desk:
        beyond = {
            "edge": u - 0.42 * width / side,
            "corner": u + v - 0.75,
            "around": np.maximum(np.abs(u) - 0.42, np.abs(v) - 0.44),
        }[desk]
        grain = 1 + 0.2 * clouds(shape, (90, 5), rng)
        paint(beyond * side / 2, np.float32(wood) * grain[..., None])
    scene *= {
        None: lambda: 1 + 0.03 * clouds(shape, (4, 4), rng),
        "slope": lambda: 0.7 - 0.3 * x * side / width * 2,
        "vignette": lambda: 1 - 0.55 * (x * x + y * y) / (x * x + y * y).max(),
        "edge": lambda: 0.75 - 0.25 * np.tanh((x + 0.4 * y - 0.05) * 40),
        "hand": lambda: 1 - 0.45 * np.exp(-(((x - 0.15) / 0.13) ** 4) - ((y - 0.4) / 0.5) ** 4),
        "patchy": lambda: 0.8 + 0.2 * clouds(shape, (5, 6), rng),
    }[light]()[..., None]
    image = Image.fromarray(scene.clip(0, 255).astype(np.uint8))
    blurred = np.asarray(image.filter(ImageFilter.GaussianBlur(side / 1000)))
    noisy = blurred + noise * rng.standard_normal((*shape, 1), np.float32)
    file = io.BytesIO()
    Image.fromarray(noisy.clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=quality)
    return Image.open(file)


def on_desk(page, kind, angle=9, seed=0):
    """A grey page lying askew on a desk, with a pen beside it."""
    rng = np.random.default_rng(seed)
    sheet = Image.fromarray(page).convert("LA").rotate(angle, Image.Resampling.BICUBIC, expand=True)
    height, width = shape = sheet.height * 3 // 2 + 60, sheet.width * 3 // 2
    y, x = np.indices(shape)
    desk = {
        "dark wood": lambda: 80 + 25 * clouds(shape, (height // 4, 5), rng),
        "pale wood": lambda: 185 + 25 * np.sin(y / 4 + 3 * clouds(shape, (6, 4), rng)),
        "checked cloth": lambda: 235 - 60 * (x // 25 % 2) - 60 * (y // 25 % 2),
        "granite": lambda: 150 + 60 * clouds(shape, (height // 6, width // 6), rng),
        "black": lambda: np.full(shape, 20),
    }[kind]()
    scene = Image.fromarray(desk.clip(0, 255).astype(np.uint8))
    scene.paste(sheet, (sheet.width // 4, sheet.height // 4), sheet)
    ImageDraw.Draw(scene).line((width / 4, height - 45, width * 0.8, height - 20), 25, 12)
    return (np.asarray(scene) + rng.normal(0, 2, shape)).clip(0, 255).astype(np.uint8)


def typed(text, size=90, squeeze=0):
    """The ink of a line in Pillow's own font, with each character `squeeze` pixels too close."""
    image, font, x = Image.new("L", (size * (len(text) + 2), 3 * size)), load_default(size), size
    for glyph in text:
        ImageDraw.Draw(image).text((x, size), glyph, 255, font)
        x += font.getlength(glyph) - squeeze
    return np.array(image, np.float32) / 255


def found_ink(picture):
    """What the camera hands to the framing."""
    found = clean(grey(picture), None, is_page=False)
    return only_drawing(found.ink, found.is_photo)


def strays(retina, reference):
    """How many lit cells of either retina are not within one cell of a lit cell of the other."""
    near = np.ones((3, 3))
    lost = reference & ~binary_dilation(retina, near)
    return int(lost.sum() + (retina & ~binary_dilation(reference, near)).sum())
