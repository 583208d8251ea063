"""Pictures of the panel: a still, or a GIF."""

from pathlib import Path

import pygame
from PIL import Image

from mark1.files import replacing

FRAME_SECONDS = 0.1
LONGEST = 20  # seconds


def still(surface: pygame.Surface, path: Path) -> None:
    image = _image(surface)
    with replacing(path) as file:
        image.save(file, "PNG")


class Film:
    def __init__(self, like: pygame.Surface, width: int = 960) -> None:
        self._size = width, round(width * like.height / like.width)
        self._frames: list[pygame.Surface] = []
        self._owed = FRAME_SECONDS

    @property
    def full(self) -> bool:
        return len(self._frames) * FRAME_SECONDS >= LONGEST

    def expose(self, surface: pygame.Surface, seconds: float) -> None:
        count, self._owed = divmod(self._owed + seconds, FRAME_SECONDS)
        if count:
            self._frames += [pygame.transform.smoothscale(surface, self._size)] * int(count)

    def save(self, path: Path, colours: int = 255) -> None:
        """All frames share one palette, so that what stands still is stored only once."""
        samples = self._frames[:: 1 + len(self._frames) // 6]
        strip = Image.new("RGB", (self._size[0], self._size[1] * len(samples)))
        for place, frame in enumerate(samples):
            strip.paste(_image(frame), (0, place * self._size[1]))
        palette = strip.quantize(colours, Image.Quantize.FASTOCTREE)
        first, *others = (
            _image(frame).quantize(palette=palette, dither=Image.Dither.NONE)
            for frame in self._frames
        )
        with replacing(path) as file:
            first.save(
                file,
                "GIF",
                save_all=True,
                append_images=others,
                duration=1000 * FRAME_SECONDS,
                loop=0,
            )


def _image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
