"""Checks each sentence and figure on the screen against the machine's weights.

It takes from the panel only its text, the card in view, and the operator's machine before and
after an action. Whatever lies between is worked out again here, one showing at a time.
"""

import re

import numpy as np

from mark1.operating.wording import signed
from tests.panel.looking import lettering, stations

N, NAME = r"([\d,]+)", r"([\w ]+?)"
VALUE = r"([+\N{MINUS SIGN}]?[\d,.]*\d)"
NO_FACTS = re.compile(
    "A rehearsal follows|Each meter adds up|There is no teacher|Noise makes|That was the first|"
    "DONE plays|Press the TEACH key|Or press EXPLAIN|TEACH it if|Press TEACH to|Draw something|"
    "Now draw|Draw on the pad|For the whole alphabet"
)


def number(text):
    return float(text.replace(",", "").replace("\N{MINUS SIGN}", "-"))


def names_of(machine, chosen):
    one_hot = machine.settings.code == "one-hot"
    return [machine.classes[r] if one_hot else f"R{r + 1}" for r in np.flatnonzero(chosen)]


class Action:
    """One press: of TEACH or STEP for a card of `label`, or of a meter's key, with its `pushes`."""

    def __init__(self, before, after, retina, label=None, plain=False, pushes=None):
        self.after, self.retina, self.label, self.pushes = after, retina, label, pushes
        self.before, self.margin = before.copy(), 0 if plain else before.settings.margin
        if plain:
            self.before.change(margin=0, shake=0)
        self.history, self.firing = [self.before], before.activations(retina)[0]
        settings = self.before.settings
        self.steady = not (settings.noise or settings.meter_noise or settings.shake)
        self.checked = set()

    def shown(self, count):
        """The machine after so many showings or pulses."""
        while len(self.history) <= count:
            self.history.append(machine := self.history[-1].copy())
            if self.pushes is None:
                machine.train(self.retina, [self.label], epochs=1)
            else:
                machine.pulse(self.retina, self.pushes)
        return self.history[count]

    def answer(self, machine):
        return machine.predict(self.retina)[0]

    def first_showing(self):
        return self.before.copy().training(self.retina, [self.label], 1).advance(1)

    def sums(self, machine):
        if machine.settings.meter_noise:
            return machine.read(self.retina).sums[0]
        return machine.weights @ self.firing

    def wanted(self):
        return self.before.codes[self.before.classes.index(self.label)]

    def inside_margin(self, machine):
        """Whether the rule pulses an R-unit that is on the right side of zero, or in the lead."""
        target, sums = machine.classes.index(self.label), self.sums(machine)
        needed = self.margin * (machine.wired & self.firing).sum(axis=1)
        if machine.settings.response == "winner":
            return 0 < sums[target] - np.delete(sums, target).max() <= needed[target]
        clear = np.where(machine.codes[target], sums, -sums)
        return bool(((clear > 1e-9) & (clear <= needed + 1e-9)).any())

    def check_line(self, line, in_view):
        """Check every sentence, and fail on one that has no check."""
        many = re.search(rf"In {N} showings|{N} pulses by hand", line)
        count = int(number(many[1] or many[2])) if many else 1
        corrected = self.shown(count)
        turned, settings = corrected.weights - self.before.weights, self.before.settings
        up, down = (turned > 0).sum(), (turned < 0).sum()
        firing, idle = turned[:, self.firing], np.count_nonzero(turned[:, ~self.firing])
        was, now = self.sums(self.before), self.sums(corrected)
        last = self.after if "rehearsed" in line else corrected
        if self.pushes is None:
            first = self.first_showing()
            given = self.before.classes[first.answers[0]] if first.answers[0] >= 0 else None
        r_unit = {n: r for r, n in enumerate(names_of(self.before, np.ones(len(was))))}

        def rehearsed(cards, knobs, machine):
            shown = machine.presentations - corrected.presentations
            changed = np.count_nonzero(machine.weights != corrected.weights)
            return (number(cards), number(knobs)) == (shown, changed)

        def moved(names, knobs, way):
            knobs_moved = firing > 0 if way == "up" else firing < 0
            listed = ", ".join(names_of(self.before, knobs_moved.any(axis=1)))
            return (names, number(knobs)) == (listed, knobs_moved.sum())

        def lamps_right():
            lamps = corrected.read(self.retina).lamps[0]
            return self.answer(corrected) == self.label and np.array_equal(lamps, self.wanted())

        checks = {
            rf"The card shows {NAME}": lambda label: label == self.label,
            r"(?:It had given|The card shows \w+, and it gives) no answer": lambda: given is None,
            rf"(?:It had answered|The card shows \w+, and it answers) {NAME}"
            r"(: right|: wrong|, with no teacher to heed|)": lambda name, verdict: (
                name == given and ("teacher" in verdict or ("right" in verdict) == first.right[0])
            ),
            rf".*(?:correction|by hand|motors) turned {N} of the knobs: {N} up, {N} down": (
                lambda *counts: [*map(number, counts)] == [up + down, up, down]
            ),
            "Nothing had to turn": lambda: not (up or down or first.corrected[0]),
            "The motors were pulsed, but no knob moved": lambda: not (up or down),
            rf"No motor ran, but {N} of the knobs leaked towards zero": lambda knobs: (
                number(knobs) == (abs(corrected.weights) < abs(self.before.weights)).sum()
            ),
            rf"The margin of {VALUE} caused a pulse: .*": lambda margin: (
                number(margin) == self.margin > 0
                and (not self.steady or any(map(self.inside_margin, self.history[:count])))
            ),
            "A meter had stood at zero, or on the wrong side of it": lambda: (
                not self.steady or min(np.where(self.wanted(), was, -was)) <= 1e-9
            ),
            rf"The margin was {VALUE}": lambda m: number(m) == self.margin > 0,
            rf"Then {N} rehearsed cards, .* turned {N}": lambda *n: rehearsed(*n, self.after),
            rf"Now it reads {NAME}": lambda name: name == self.answer(last),
            rf"It still reads {NAME}": lambda name: (
                name == self.answer(last) and name in (given, self.answer(self.before))
            ),
            "It gives no answer": lambda: self.answer(last) is None,
            "The lamps are not yet right: hold TEACH": lambda: not lamps_right(),
            rf"The sum for {NAME} (?:went|goes) from {VALUE} to {VALUE}": lambda name, *sums: (
                sums == (signed(was[r_unit[name]]), signed(now[r_unit[name]]))
            ),
            "The sums are as they were": lambda: np.allclose(was, now),
            "That leaves its lamp (on|off)": lambda lit: (
                corrected.read(self.retina).lamps[0, np.flatnonzero(self.pushes)[0]]
                == (lit == "on")
            ),
            rf"A card of the class {NAME} is held .*": lambda label: label == self.label,
            rf"Its ink lights {N} of the 400 .*": lambda lit: (
                settings.noise or number(lit) == (self.retina & ~self.before.dead_cells).sum()
            ),
            rf"Each A-unit is wired .* and {N} of the {N} get .*": lambda *units: (
                [*map(number, units)] == [self.firing.sum(), self.firing.size]
            ),
            "No class is ahead .*": lambda: self.answer(self.before) is None,
            rf"The meters agree best .* answers {NAME}": lambda n: n == self.answer(self.before),
            rf"The meter for {NAME} stands highest, at {VALUE}, so .*": lambda name, total: (
                was.argmax() == r_unit[name] and total == signed(was.max())
            ),
            rf"The teacher says {NAME}, so (it is right|the machine is wrong).*": lambda name, so: (
                name == self.label and (so == "it is right") == first.right[0]
            ),
            rf"For (.+), the motors turn {N} of the firing units' knobs (up|down)": moved,
            "No knob of a firing unit turns": lambda: not firing.any(),
            "The knobs of idle units are left alone": lambda: idle == 0,
            rf"Of the idle units' knobs, {N} move too": lambda knobs: number(knobs) == idle,
        }
        if so_far := re.match(rf"Rehearsing: so far {N} cards have turned {N} of", line):
            corrected = self.shown(self.showings)
            assert rehearsed(*so_far.groups(), in_view), line
            return
        for sentence in re.split(r"[.…](?: |$)", line)[:-1]:
            found = [(p, m) for p in checks if (m := re.fullmatch(p, sentence))]
            assert found or NO_FACTS.match(sentence), f"no check for: {sentence}"
            for pattern, match in found:
                assert checks[pattern](*match.groups()), f"untrue: {sentence}"
                self.checked.add(pattern)
        if re.search("turned|Nothing had|no knob moved|leaked", line):
            self.showings = in_view.presentations - self.before.presentations
            assert "rehearsed" in line or self.showings == count or not (up or down), line
            if "rehearsed" in line:
                self.showings = count
            assert np.array_equal(in_view.weights, last.weights), "the knobs are those it speaks of"
            by_margin = self.pushes is None and settings.procedure == "correct" and self.steady
            if by_margin and not settings.stuck_motors and (up or down):
                needed = any(map(self.inside_margin, self.history[:count]))
                assert "margin" in line or not needed, f"the margin goes unnamed: {line}"

    def check_figures(self, visitor):
        """Check the bay, the magnifier, the meters and the recorder, once all has come to rest."""
        controller = visitor.panel.controller
        machine, pieces = controller.machine, lettering(visitor)
        texts, rect = " | ".join(text for text, _ in pieces), visitor.panel.scene.picture.rect
        assert machine.settings == self.after.settings
        start = self.shown(self.showings) if "rehearsed" in controller.line else self.before
        turned, sums = machine.weights - start.weights, self.sums(machine)

        def within(box):
            return "".join(text for text, place in pieces if rect(box).collidepoint(place.center))

        assert [within(station.meter) for station in stations(visitor)] == [*map(signed, sums)]
        assert f" {machine.presentations:,} card" in texts, "the recorder counts every card"
        if marks := re.search(r"(Turned .*?|Here): +▲ (\d+)\D+▼ (\d+)", texts):
            selection = visitor.panel.state.selection
            seen = turned[selection.owners, selection.units]
            assert [int(marks[2]), int(marks[3])] == [(seen > 0).sum(), (seen < 0).sum()]
            assert marks[1] == "Here" or ("rehears" in marks[1]) == (start is not self.before)
            self.checked.add("triangles")
        for control in visitor.panel.controls():
            if knob := re.fullmatch(r"knob (\d+) (\d+)", control.id):
                which = int(knob[1]), int(knob[2])
                values = [start.weights[which]] if turned[which] else []
                shown = re.findall(VALUE, within(control.box))
                assert shown == [*map(signed, [*values, machine.weights[which]])]
                self.checked.add("magnifier")
