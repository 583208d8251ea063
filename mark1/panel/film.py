"""Pictures of the panel: a still, or a GIF."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import pygame
from PIL import Image

from mark1.files import replacing

FRAME_SECONDS = 0.1
LONGEST = 20  # seconds


def as_image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def still(surface: pygame.Surface, path: Path) -> None:
    image = as_image(surface)
    with replacing(path) as file:
        image.save(file, "PNG")


class Film:
    def __init__(self, like: pygame.Surface, width: int = 960) -> None:
        self._size = width, round(width * like.height / like.width)
        self._frames: list[Future[Image.Image]] = []
        self._owed = FRAME_SECONDS
        self._reducer = ThreadPoolExecutor(1)

    @property
    def full(self) -> bool:
        return len(self._frames) * FRAME_SECONDS >= LONGEST

    def expose(self, surface: pygame.Surface, seconds: float) -> None:
        count, self._owed = divmod(self._owed + seconds, FRAME_SECONDS)
        if count and (len(self._frames) < 4 or self._frames[-4].done()):
            self._frames += [self._reducer.submit(self._reduced, surface.copy())] * int(count)
        elif count:  # the reducer is behind: hold the last frame, and do not pile up large ones
            self._frames += self._frames[-1:] * int(count)

    def save(self, path: Path, colours: int = 255) -> None:
        """All frames share one palette, so that what stands still is stored only once."""
        frames = [frame.result() for frame in self._frames]
        self._reducer.shutdown()
        samples = frames[:: 1 + len(frames) // 6]
        strip = Image.new("RGB", (self._size[0], self._size[1] * len(samples)))
        for place, frame in enumerate(samples):
            strip.paste(frame, (0, place * self._size[1]))
        palette = strip.quantize(colours, Image.Quantize.FASTOCTREE)
        first, *others = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in frames)
        with replacing(path) as file:
            first.save(
                file,
                "GIF",
                save_all=True,
                append_images=others,
                duration=1000 * FRAME_SECONDS,
                loop=0,
            )

    def _reduced(self, surface: pygame.Surface) -> Image.Image:
        return as_image(surface).resize(self._size, Image.Resampling.HAMMING)
