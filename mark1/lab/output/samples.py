"""Choosing a few of a run's cards to show in its report, as the retina saw them."""

from collections.abc import Iterator

import numpy as np

from mark1.hardware import retina
from mark1.hardware.settings import CELLS, Settings
from mark1.lab.cards import ShownCards, deal
from mark1.lab.output import wording
from mark1.lab.plan import Plan
from mark1.lab.schema import SettingStage, ShowingStage

ROWS = 6
CARDS = 12  # in a row


def of_plan(plan: Plan) -> Iterator[tuple[str, ShownCards]]:
    """Yield a caption and some cards of the first seed, for stages whose cards look different."""
    rows = list(_different_showings(plan).items())
    for row in evenly(len(rows), ROWS):
        caption, (stage, settings) = rows[row]
        retinas, labels = deal(stage, settings, plan.inputs.data)
        by_class = np.argsort(labels, kind="stable")
        cards = by_class[evenly(len(labels), CARDS)]
        is_training = stage.kind == "train"
        cells = retina.expose(retinas[cards].reshape(-1, CELLS), settings, 0, is_training)
        yield caption, ShownCards(cells, labels[cards])


def _different_showings(plan: Plan) -> dict[str, tuple[ShowingStage, Settings]]:
    """Describe each showing by all that alters its retinas, and keep the first of each kind."""
    found: dict[str, tuple[ShowingStage, Settings]] = {}
    for combination, design, _ in plan.setups:
        if not design:
            continue
        settings = design.settings.model_copy(update={"seed": plan.seeds[0]})
        for stage in combination.stages:
            if isinstance(stage, SettingStage):
                settings = settings.model_copy(update=stage.settings)
            if isinstance(stage, ShowingStage):
                changes = stage.model_dump(include={"shift", "rotate"})
                changes |= settings.model_dump(include={"noise", "dead_cells"})
                made = {name: amount for name, amount in changes.items() if amount}
                words = {"task": wording.task(stage), "framing": f"framing {settings.framing}"}
                found.setdefault(wording.where(words | made), (stage, settings))
    return found


def evenly(count: int, most: int) -> list[int]:
    """Return up to `most` evenly spaced numbers below `count`."""
    return [round(place) for place in np.linspace(0, count - 1, min(count, most))]
