"""Writing frames as a GIF that plays in a loop."""

from collections.abc import Sequence
from io import BytesIO

from PIL import Image

from mark1 import outputs
from mark1.files import StrPath

SAMPLES = 6  # frames that the colours are chosen from, besides the last


def save_gif(
    path: StrPath, frames: Sequence[Image.Image], seconds: Sequence[float], colours: int = 255
) -> None:
    """Write a GIF that shows each RGB frame for its number of `seconds`.

    All frames share one palette, so that whatever stands still is stored only once.
    """
    samples = [*frames[:: 1 + len(frames) // SAMPLES], frames[-1]]
    width, height = frames[0].size
    strip = Image.new("RGB", (width, height * len(samples)))
    for place, frame in enumerate(samples):
        strip.paste(frame, (0, place * height))
    palette = strip.quantize(colours, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [round(1000 * each) for each in seconds]
    file = BytesIO()
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=durations,
        loop=0,
        comment=outputs.FILM.mark,
    )
    outputs.write(path, outputs.FILM, file.getvalue())
