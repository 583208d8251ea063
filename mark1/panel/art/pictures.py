"""This module draws pictures of cards, as dark ink on paper."""

import numpy as np
import pygame
from PIL import Image, ImageOps

from mark1.operating.pad import Picture
from mark1.panel.art.canvas import Canvas
from mark1.panel.art.colours import INK, PAPER
from mark1.panel.art.sprite import mix
from mark1.panel.layout import Box

_GREYS = [mix(INK, PAPER, level / 255) for level in range(256)]


def draw_picture(canvas: Canvas, picture: Picture, box: Box) -> None:
    """Fit a grey picture or a retina to a square box."""
    rect = canvas.rect(box)
    side = max(rect.size)
    if picture.shape != (side, side) or picture.dtype == bool:
        picture = _fitted(picture, side)
    surface = pygame.image.frombuffer(picture.tobytes(), (side, side), "P")
    surface.set_palette(_GREYS)
    canvas.surface.blit(surface, rect)


def _fitted(card: Picture, side: int) -> Picture:
    if card.dtype == bool:
        return np.asarray(
            Image.fromarray(~card).convert("L").resize((side, side), Image.Resampling.NEAREST)
        )
    image = Image.fromarray(card if np.median(card[:: 1 + len(card) // 32]) > 100 else ~card)
    image = ImageOps.pad(image, (side, side), Image.Resampling.BICUBIC, color=255)
    if max(card.shape) < 100:  # a few pixels, much enlarged: firm up their edges
        image = image.point(lambda level: 4 * level - 400)
    return np.asarray(image)
