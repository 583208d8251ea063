"""This dialog chooses the deck that RUN shows."""

from functools import partial

from mark1.operating import decks
from mark1.operating.operator import Operator
from mark1.operating.work import Work
from mark1.panel.dialogs.dialog import SAMPLES, Choice, Dialog, Preview
from mark1.panel.dialogs.files import ask_to_open
from mark1.panel.dialogs.gallery import show_gallery
from mark1.panel.dialogs.previews import deck_preview
from mark1.panel.state import PanelState
from mark1.plural import counted
from mark1.stimuli import BUILT_IN

USUAL = (None, decks.FIRST, "letters", "digits", "shapes", "typeset")
OTHERS = (decks.XOR, "letters:EX", "letters:AEHIOSTX", *(d for d in BUILT_IN if d not in USUAL))


def ask_for_deck(state: PanelState, others: bool = False) -> None:
    work = state.controller.work
    state.dialog = Dialog(
        "DECK",
        "RUN shows the deck together with the drawings that you have taught, or “my drawings” "
        "alone. A deck brings its classes, and keeps those that you have added.",
        {
            "USUAL DECKS" if others else "MORE DECKS": partial(ask_for_deck, state, not others),
            f"GALLERY ({len(work.drawings):,})": partial(show_gallery, state),
            "FROM A FILE": partial(ask_to_open, state),
            "CLOSE": state.dismiss,
        },
        [
            Choice(
                decks.title(source),
                state.action(Operator.pick_deck, source, waiting=decks.fetching(source)),
                source == work.source,
                preview=partial(_preview, source, work),
            )
            for source in (OTHERS if others else dict.fromkeys([*USUAL, work.source]))
        ],
        columns=4 if others else 3,
    )


def _preview(source: str | None, work: Work) -> Preview:
    if source is None:
        pictures = [drawing.picture for drawing in work.usable_drawings]
        return Preview(pictures[-SAMPLES:], counted(len(pictures), "drawing"))
    return deck_preview(source)
