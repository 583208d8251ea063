"""The panel's views, dialogs and input share this state."""

from functools import partial
from pathlib import Path

from mark1.operating.autosave import Autosave
from mark1.operating.controller import Command, Controller
from mark1.operating.operator import Operator
from mark1.panel.capture import Capture
from mark1.panel.controls import Action
from mark1.panel.dialogs.dialog import Dialog
from mark1.panel.motion import Motion
from mark1.panel.selection import Selection
from mark1.panel.tour import Tour, TourStep


class PanelState:
    def __init__(self, controller: Controller, kept: Path | None) -> None:
        """Begin with nothing open. The user's work is kept in the folder `kept`, if any."""
        self.controller, self.selection = controller, Selection(controller)
        self.motion = Motion(controller.snapshot)
        self.autosave = Autosave(controller.operator, kept) if kept else None
        self.capture = Capture(controller.say, lambda: self.folder)
        self.folder = Path.cwd()  # where files go
        self.dialog: Dialog | None = None
        self.tour: Tour | None = None
        self.helping = 0  # the page of the help that is open, if any
        self.large_text = self.closed = False

    @property
    def tour_step(self) -> TourStep | None:
        return self.tour.step if self.tour else None

    def dismiss(self) -> None:
        self.dialog, self.helping = None, 0

    def turn_help(self) -> None:
        """Go from no help to that on the parts, to that on the keys, and back to none."""
        self.helping = (self.helping + 1) % 3

    def submit(self, command: Command, *arguments: object, waiting: str = "") -> None:
        """Put any dialog away, pause any run, and give the operator a command."""
        self.dismiss()
        self.controller.pause_and_submit(command, *arguments, waiting=waiting)

    def action(self, command: Command, *arguments: object, waiting: str = "") -> Action:
        """Return what a key must call to submit this command."""
        return partial(self.submit, command, *arguments, waiting=waiting)

    def switch_rule(self) -> None:
        self.controller.submit(_switch_rule)


def _switch_rule(operator: Operator) -> str:
    operator.plain = not operator.plain
    if operator.plain:
        return (
            "The plain rule: TEACH is one showing, with no margin or rehearsal. "
            "Hold it down for more, or hold a meter's plus or minus key."
        )
    margin = operator.machine.settings.margin
    return f"TEACH now corrects it until it is right, and then rehearses. The margin is {margin:g}."
