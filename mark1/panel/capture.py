"""This module takes pictures of the panel: a still, or a GIF."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from io import BytesIO
from pathlib import Path

import pygame
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from mark1 import outputs
from mark1.files import check_writable, unused
from mark1.gif import save_gif
from mark1.operating.background_task import BackgroundTask

FRAME_SECONDS = 0.1
LONGEST = 20  # seconds


def as_image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def still(surface: pygame.Surface, path: Path) -> None:
    """Save the surface as a PNG, marked as a screenshot."""
    metadata = PngInfo()
    metadata.add_text("Software", outputs.SCREENSHOT.mark)
    as_image(surface).save(file := BytesIO(), "PNG", pnginfo=metadata)
    outputs.write(path, outputs.SCREENSHOT, file.getvalue())


class Film:
    def __init__(self, like: pygame.Surface, width: int = 960) -> None:
        self._size = width, round(width * like.height / like.width)
        self._frames: list[Future[Image.Image]] = []
        self._owed = FRAME_SECONDS
        self._reducer = ThreadPoolExecutor(1)

    @property
    def full(self) -> bool:
        return len(self._frames) * FRAME_SECONDS >= LONGEST

    def add(self, surface: pygame.Surface, seconds: float, wait: bool = False) -> None:
        """Add the frames that are due. A script can `wait`, so that none is lost."""
        if wait and len(self._frames) >= 4:
            self._frames[-4].result()
        count, self._owed = divmod(self._owed + seconds, FRAME_SECONDS)
        if count and (len(self._frames) < 4 or self._frames[-4].done()):
            self._frames += [self._reducer.submit(self._reduced, surface.copy())] * int(count)
        elif count:  # the reducer is behind: hold the last frame, and do not pile up large ones
            self._frames += self._frames[-1:] * int(count)

    def save(self, path: Path, colours: int = 255) -> None:
        frames = [frame.result() for frame in self._frames]
        self._reducer.shutdown()
        save_gif(path, frames, [FRAME_SECONDS] * len(frames), colours)

    def _reduced(self, surface: pygame.Surface) -> Image.Image:
        return as_image(surface).resize(self._size, Image.Resampling.HAMMING)


class Capture:
    """Does what PHOTO and FILM ask for. The files go to `folder()`, and `say` tells of them."""

    def __init__(self, say: Callable[[str], None], folder: Callable[[], Path]) -> None:
        self._say, self._folder, self._task = say, folder, BackgroundTask()
        self._film: Film | None = None
        self.filming = self._photo_wanted = False

    def photograph(self) -> None:
        self._photo_wanted = True

    def film_or_stop(self) -> None:
        if not self.filming:
            check_writable(unused(self._folder() / "mark1.gif"))
            self._say(f"Filming, for up to {LONGEST} seconds. Press STOP to save the GIF.")
        film, self._film, self.filming = self._film, None, not self.filming
        if film:
            self._write(film.save, "mark1.gif")

    def take(self, surface: pygame.Surface, seconds: float) -> None:
        """Take what has been asked for from the finished frame."""
        self._task.finish()
        if self._photo_wanted:
            self._photo_wanted = False
            self._write(partial(still, surface.copy()), "mark1.png")
        if self.filming:
            self._film = self._film or Film(surface)
            self._film.add(surface, seconds)
            if self._film.full:
                self.film_or_stop()

    def finish(self) -> None:
        if self.filming:
            self.film_or_stop()
        self._task.finish(None)

    def _write(self, save: Callable[[Path], None], name: str) -> None:
        self._task.finish(None)
        path = unused(self._folder() / name)
        self._task.start(
            partial(save, path), lambda _: self._say(f"Saved {path.name} in {path.parent}")
        )
