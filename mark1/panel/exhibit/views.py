"""These are the panel's views, with only the controls that a visitor may have, and a few more."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from mark1.operating.controller import ControllerState
from mark1.operating.wording import Wording, sentence
from mark1.panel.art import materials
from mark1.panel.art.canvas import LEFT, MIDDLE, RIGHT, Canvas
from mark1.panel.art.colours import AMBER, CRINKLE, GLASS, INK, IVORY, PAPER, RUST, WHITE
from mark1.panel.art.typefaces import LEGEND, NAMEPLATE
from mark1.panel.controls import DARK, Action, Control, Key
from mark1.panel.layout import Box, Layout
from mark1.panel.state import PanelState
from mark1.panel.views.bay import BayView
from mark1.panel.views.camera import CameraView, PadControl
from mark1.panel.views.explanation import ExplanationView
from mark1.panel.views.magnifier import MagnifierView
from mark1.panel.views.name_strip import NameStripView
from mark1.panel.views.readout import ReadoutView
from mark1.panel.views.responses import ResponsesView
from mark1.panel.views.retina import RetinaView
from mark1.panel.views.stations import Station, arrange
from mark1.panel.views.view import View

ABOUT = "about"  # the name by which that card is opened
KNOBS_1960 = 512
MOST_WITH_PUSH_KEYS = 4  # classes; with more, the keys would be too small for fingers
_LIT_IN = {"run": ControllerState.RUNNING, "explain": ControllerState.WAITING_TO_EXPLAIN}


class Untouchable(View):
    """A view that has this as its first base keeps its picture, and loses its controls."""

    def controls(self) -> list[Control]:
        return []


class ShownRetina(Untouchable, RetinaView):
    _offers_why = False


class ShownBay(Untouchable, BayView):
    """The bay says whose knobs it shows, but has no arrows with which to choose."""

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        if self.selection.shared:
            canvas.label(self._feeding(), self._line.part(-143, 0, 110, 28), 13.5, IVORY, MIDDLE)

    def _pagers_width(self) -> float:
        return 186 if self.selection.shared else 0


class ShownMagnifier(Untouchable, MagnifierView):
    """The magnifier has no keys, and its knobs cannot be turned."""


class PadOnly(CameraView):
    def controls(self) -> list[Control]:
        return [PadControl("pad", self.layout.pad, "", self.state)]


class TeachOnly(ResponsesView):
    @property
    def _places(self) -> tuple[list[Station], list[Box]]:
        """Return the places of the meters and keys. A few have room for plus and minus keys."""
        work = self.controller.work
        if len(work.classes) <= MOST_WITH_PUSH_KEYS:
            work = replace(work, plain=True)
        return arrange(self.layout.meters, work)

    def engrave(self, canvas: Canvas) -> None:
        super().engrave(canvas)
        if self.push_keys():
            canvas.label(self.words("responses.hint"), self.corner(180), 13, IVORY, RIGHT)

    def controls(self) -> list[Control]:
        keys, pushes = self.teach_keys(), self.push_keys()
        if pushes or self.machine.settings.code == "binary":
            return [*keys, *pushes]
        pairs = zip(keys, self._places[0], strict=True)
        # The keys are small, so each answers to a touch on its meter or lamp too.
        return [replace(key, box=station.box, face=key.box) for key, station in pairs]


class ShownReadout(ReadoutView):
    def update(self, seconds: float) -> object:
        look = super().update(seconds)
        if self._line and self._line == self.controller.commands.waiting:  # which is in English
            self._line = self.words("readout.fetching")
        return look


class LargeExplanation(ExplanationView):
    def prepare(self) -> None:
        self.sheet, foot = self.box.inset(24, 16).column(0, 50, gap=12)
        lamps, *self.keys = foot.row(0, 130, 130, 190, gap=8)
        self.lamps = lamps._replace(w=260)


class TitleView(View):
    """The title has the machine's name, with the ABOUT key and a key for each language."""

    plate = "title"
    paint = NameStripView.paint
    dimmed = False

    def __init__(self, state: PanelState, layout: Layout, texts: Sequence[Wording]) -> None:
        super().__init__(state, layout)
        self._texts = texts if len(texts) > 1 else ()
        inside, widths = self.box.inset(26, 10), [*[112] * len(self._texts), 150]
        if inside.h > 100:
            self._align, (self._name, foot) = MIDDLE, inside.column(0, 48, gap=16)
            self._keys = foot.row(0, *widths, 0, gap=6)[1:-1]
        else:
            self._align, (self._name, *self._keys) = LEFT, inside.inset(0, 2).row(0, *widths, gap=6)

    def engrave(self, canvas: Canvas) -> None:
        room = self._name.w - 12
        (x, y), below = (self._name.at(self._align, down) for down in (0.24, 0.86))
        for drop, colour in [(1, WHITE), (0, INK)]:
            name = self.words("title.name")
            canvas.text(name, (x, y + drop), 30, colour, self._align, room, NAMEPLATE)
        canvas.text(self.words("title.subtitle"), below, 15, INK, self._align, room)

    def controls(self) -> list[Control]:
        keys: list[Control] = []
        for number, (words, box) in enumerate(zip(self._texts, self._keys, strict=False)):
            choose = partial(setattr, self.controller, "words", words)
            name, chosen = words("language.name"), words is self.words
            keys.append(Key(f"language {number}", box, "", choose, lit=chosen, text=name))
        legend, opened = self.words("about.key"), self.selection.opened == ABOUT
        switch = partial(self.selection.open_or_close, ABOUT)
        return [*keys, Key("about", self._keys[-1], "", switch, legend, opened)]


class AboutView(View):
    """This card says who built the machine, how it learned, and why it matters."""

    plate = "about"
    dimmed = False

    @property
    def wanted(self) -> bool:
        return self.selection.opened == ABOUT

    def engrave(self, canvas: Canvas) -> None:
        sheet, foot = self.box.inset(24, 20).column(0, 76, gap=16)
        materials.window(canvas, sheet, PAPER)
        for topic, box in zip(("who", "how", "why"), sheet.inset(30, 20).grid(1, 3), strict=True):
            heading, words, _ = box.column(44, 0, 12)
            title = self.words(f"about.{topic}_heading")
            canvas.text(title, heading.at(0, 0.5), 20, RUST, LEFT, heading.w, LEGEND)
            canvas.paragraph(self.words(f"about.{topic}"), words, 19, INK)
        note = sentence("about.note")
        if len(self.machine.potentiometers) > KNOBS_1960:
            note += sentence("about.larger")
        canvas.paragraph(self.words.line(note), foot.row(0, 216)[0], 14, IVORY, 0.5)

    def controls(self) -> list[Control]:
        close, box = partial(self.selection.open_or_close, ABOUT), self.box.part(-214, -88, 190, 60)
        return [Key("close", box, "", close, self.words("about.close"), colour=IVORY)]


class KeysView(View):
    plate = "keys"

    def __init__(self, state: PanelState, layout: Layout, start_again: Action) -> None:
        super().__init__(state, layout)
        self._actions = {
            "new_card": self.controller.new_card,
            "run": self.controller.start_or_pause,
            "explain": self.controller.explain,
            "start_again": start_again,
        }
        work = self.controller.work
        if not (work.source or work.public.usable_drawings):  # there are no cards to run
            del self._actions["run"]
        places = self.box.inset(24, 14).grid(len(self._actions), gap=10)
        self._places = [place.column(0, 24, gap=6) for place in places]

    def engrave(self, canvas: Canvas) -> None:
        for name, (_, below) in zip(self._actions, self._places, strict=True):
            canvas.label(self.words(f"keys.{name}_note"), below, 14, IVORY, MIDDLE)

    def controls(self) -> list[Control]:
        keys: list[Control] = []
        for (name, action), (box, _) in zip(self._actions.items(), self._places, strict=True):
            lit = self.controller.state is _LIT_IN.get(name)
            legend = self.words("keys.pause" if lit and name == "run" else f"keys.{name}")
            colour = DARK if name == "start_again" else IVORY
            keys.append(Key(name.replace("_", " "), box, "", action, legend, lit, colour))
        return keys


class InvitationView(View):
    """The invitation lies over the keys during the demonstration."""

    plate = "keys"
    paint = CRINKLE
    wanted = False

    def engrave(self, canvas: Canvas) -> None:
        materials.window(canvas, window := self.box.inset(24, 16), GLASS)
        invitation, note = self.words("demonstration.invitation"), self.words("demonstration.note")
        canvas.text(invitation, window.at(0.5, 0.36), 38, AMBER, MIDDLE, window.w - 30, LEGEND)
        canvas.text(note, window.at(0.5, 0.76), 16, IVORY, MIDDLE, window.w - 30)


SHOWN = PadOnly, ShownRetina, ShownBay, ShownMagnifier, ShownReadout, TeachOnly
