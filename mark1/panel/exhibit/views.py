"""The panel's views with only the controls that a visitor may have, and the exhibit's own."""

from dataclasses import dataclass

from mark1.operating.controller import ControllerState
from mark1.panel.art import materials
from mark1.panel.art.canvas import MIDDLE, RIGHT, Canvas
from mark1.panel.art.colours import AMBER, CRINKLE, FADED, GLASS, INK, IVORY, WHITE
from mark1.panel.art.typefaces import LEGEND, NAMEPLATE
from mark1.panel.controls import DARK, Action, Control, Hotspot, Key, Pager
from mark1.panel.layout import Layout
from mark1.panel.state import PanelState
from mark1.panel.views.bay import BayView
from mark1.panel.views.camera import CameraView, PadControl
from mark1.panel.views.explanation import ExplanationView
from mark1.panel.views.magnifier import MagnifierView
from mark1.panel.views.name_strip import NameStripView
from mark1.panel.views.readout import ReadoutView
from mark1.panel.views.responses import ResponsesView
from mark1.panel.views.retina import RetinaView
from mark1.panel.views.view import View

SUBTITLE = "The learning machine of 1960, simulated. Teach it to read your handwriting."


class Untouchable(View):
    def controls(self) -> list[Control]:
        return []


class ShownRetina(Untouchable, RetinaView): ...


class ShownBay(Untouchable, BayView):
    def _pagers(self) -> list[Pager]:
        feeding, bank = super()._pagers()
        return [feeding._replace(box=bank.box)]


class ShownMagnifier(Untouchable, MagnifierView):
    def _pager(self) -> Pager:
        return super()._pager()._replace(pages=1)


class PadOnly(CameraView):
    def controls(self) -> list[Control]:
        return [PadControl("pad", self.layout.pad, "", self.state)]


@dataclass
class RoomyKey(Hotspot):
    """A small key that answers to a touch anywhere round it."""

    key: Control

    def release(self) -> None:
        self.key.release()

    def look(self) -> object:
        return self.key.look()

    def draw(self, canvas: Canvas, hover: bool, down: bool) -> None:
        self.key.draw(canvas, hover, down)


class TeachOnly(ResponsesView):
    def controls(self) -> list[Control]:
        keys = self.teach_keys()
        if self.controller.machine.settings.code == "binary" or self.controller.work.plain:
            return [*keys, *self.push_keys()]
        pairs = zip(keys, self._places[0], strict=True)
        return [RoomyKey(key.id, station.box, "", key.activate, key) for key, station in pairs]


class LargeExplanation(ExplanationView):
    def __init__(self, state: PanelState, layout: Layout) -> None:
        super().__init__(state, layout)
        self.sheet, beside = self.box.inset(22, 16).row(0, 270, gap=14)
        self.lamps, keys = beside.column(22, 0, gap=4)
        self.keys = keys.row(78, 78, 0, gap=4)


class TitleView(View):
    plate = "title"
    paint = NameStripView.paint

    def engrave(self, canvas: Canvas) -> None:
        inside = self.box.inset(30, 8)
        if inside.h > 60:
            name, words = (line.centre for line in inside.column(0, 30))
            aligns = MIDDLE, MIDDLE
        else:
            name, words, aligns = inside.at(0, 0.5), inside.at(1, 0.5), (0, RIGHT)
        for drop, colour in [(1, WHITE), (0, INK)]:
            at = name[0], name[1] + drop
            canvas.text("MARK I PERCEPTRON", at, 34, colour, aligns[0], face=NAMEPLATE)
        canvas.text(SUBTITLE, words, 16, FADED, aligns[1], inside.w)


class KeysView(View):
    plate = "keys"

    def __init__(self, state: PanelState, layout: Layout, start_again: Action) -> None:
        super().__init__(state, layout)
        self._start_again = start_again
        places = self.box.inset(26, 18).grid(4, gap=14)
        self._places = [place.column(0, 24, gap=8) for place in places]

    def engrave(self, canvas: Canvas) -> None:
        notes = "Wipe the pad", "Train on a deck", "One step, slowly", "Forget all this"
        for note, (_, below) in zip(notes, self._places, strict=True):
            canvas.text(note, below.centre, 14, IVORY, MIDDLE, below.w)

    def controls(self) -> list[Control]:
        controller = self.controller
        waiting = controller.state is ControllerState.WAITING_TO_EXPLAIN
        clear, run, explain, again = (key for key, _ in self._places)
        return [
            Key("new card", clear, "", controller.new_card, "NEW CARD", colour=IVORY),
            Key(
                "run",
                run,
                "",
                controller.start_or_pause,
                "PAUSE" if controller.running else "RUN",
                controller.running,
                IVORY,
            ),
            Key("explain", explain, "", controller.explain, "EXPLAIN", waiting, IVORY),
            Key("start again", again, "", self._start_again, "START AGAIN", colour=DARK),
        ]


class InvitationView(View):
    """Lies over the keys during the demonstration."""

    plate = "keys"
    paint = CRINKLE
    wanted = False

    def engrave(self, canvas: Canvas) -> None:
        materials.window(canvas, window := self.box.inset(26, 20), GLASS)
        canvas.text(
            "TOUCH TO TRY IT YOURSELF",
            window.at(0.5, 0.38),
            38,
            AMBER,
            MIDDLE,
            window.w - 30,
            LEGEND,
        )
        canvas.text("This is a demonstration.", window.at(0.5, 0.76), 16, IVORY, MIDDLE)


SHOWN = PadOnly, ShownRetina, ShownBay, ShownMagnifier, ReadoutView, TeachOnly, TitleView
