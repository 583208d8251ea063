"""This is the command `mark1 panel`, which is also what `mark1` alone runs."""

import os
import re
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from mark1 import limits, outputs
from mark1.cli.console import JsonFlag, out, print_json
from mark1.cli.options import Cards, Ink, Labels, with_settings
from mark1.errors import Mark1Error

IDLE = 60  # seconds


@with_settings
def panel(
    settings: dict[str, Any],
    saved: Annotated[
        Path | None,
        typer.Argument(metavar="[MACHINE]", help="A saved machine, or saved work, to open."),
    ] = None,
    deck: Annotated[
        str | None, typer.Option(metavar="DATA", help="The deck that RUN shows, as for `train`.")
    ] = None,
    run: Annotated[bool, typer.Option("--run", help="Start with RUN pressed.")] = False,
    plain: Annotated[
        bool, typer.Option("--plain", help="Start with the plain rule: no margin or rehearsal.")
    ] = False,
    frames: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Run this many frames with no window, and time them."
        ),
    ] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Save the last frame here.")
    ] = None,
    size: Annotated[
        str | None, typer.Option(metavar="WxH", help="The size in pixels, such as 1280x720.")
    ] = None,
    full_screen: Annotated[bool, typer.Option("--full-screen", help="Fill the screen.")] = False,
    exhibit: Annotated[
        bool, typer.Option("--exhibit", help="For visitors. Staff leave with Ctrl+Alt+Shift+Q.")
    ] = False,
    idle: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help=f"Seconds untouched until an exhibit starts again. [{IDLE}]"
        ),
    ] = None,
    text: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="An exhibit's words: en, de, es, fr or a TOML file. Repeat it to offer a choice.",
        ),
    ] = None,
    large_text: Annotated[bool, typer.Option("--large-text", help="Larger lettering.")] = False,
    epochs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="The most passes that RUN makes.")
    ] = None,
    shuffle: Annotated[bool, typer.Option(help="Shuffle the deck before each pass.")] = True,
    cards: Cards = None,
    ink: Ink = None,
    labels: Labels = None,
    as_json: JsonFlag = False,
) -> None:
    """Open the front panel: draw, teach, and watch the potentiometers turn."""
    pixels = _size(size) if size else None
    if (idle or text) and not exhibit:
        raise Mark1Error(f"{'--idle' if idle else '--text'} is for an exhibit: add --exhibit")
    if screenshot:
        if screenshot.suffix.lower() != ".png":
            raise Mark1Error(f"--screenshot {screenshot} should be the name of a .png file")
        outputs.check(screenshot, outputs.SCREENSHOT)
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    if not find_spec("pygame"):
        raise Mark1Error(
            "the panel needs pygame-ce, which is not installed; `mark1 train` does not"
        )
    import numpy as np
    import platformdirs

    from mark1.operating.controller import Controller
    from mark1.operating.decks import DeckOptions
    from mark1.operating.operator import Operator
    from mark1.operating.start import starting_operator
    from mark1.panel import capture, window
    from mark1.panel.exhibit.exhibit import Exhibit
    from mark1.panel.exhibit.text import load
    from mark1.panel.panel import Panel

    texts = load(text or [])
    options = DeckOptions(epochs, shuffle, cards, ink, labels)
    prepare = partial(starting_operator, saved, deck, options, settings, plain)

    def build(operator: Operator, size: tuple[int, int]) -> Panel:
        if exhibit:
            logs = platformdirs.user_log_path("mark1", appauthor=False)
            built: Panel = Exhibit(operator, size, idle or IDLE, logs, texts)
        else:
            kept = None if frames else platformdirs.user_data_path("mark1", appauthor=False)
            built = Panel(Controller(operator), size, kept, large_text)
        if run:
            built.controller.start_or_pause()
        elif not saved:
            built.greet()
        return built

    if frames:
        times = window.run_headless(shown := build(prepare(), pixels or (1600, 900)), frames, run)
    else:
        opened = window.Window(pixels, full_screen or (exhibit and not pixels), exhibit)
        if not (operator := opened.wait_for(prepare)):
            return
        times = opened.run(shown := build(operator, opened.size))
    if screenshot:
        capture.still(shown.surface, screenshot)
    median, slow = (round(float(ms), 2) for ms in np.percentile(times, [50, 99]))
    presentations = shown.controller.operator.machine.presentations
    if as_json:
        print_json(
            {
                "frames": len(times),
                "frame_ms_median": median,
                "frame_ms_p99": slow,
                "presentations": presentations,
            }
        )
    elif frames:
        out.print(
            f"Frames: {frames:,}. Cards shown: {presentations:,}. "
            f"A frame took {median} ms, and {slow} ms at the 99th percentile."
        )


def _size(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX]\s*([0-9]{1,9})\s*", text)
    if not (sides and all(360 <= int(side) <= limits.PANEL_SIDE for side in sides.groups())):
        raise Mark1Error(
            f"--size cannot be {text!r}: it should be like 1280x720, "
            f"with sides of 360 to {limits.PANEL_SIDE:,}"
        )
    return int(sides[1]), int(sides[2])
