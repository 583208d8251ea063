"""Each experiment runs, and its results bear out what its notes say."""

import re
from pathlib import Path
from statistics import mean

import numpy as np
import pytest
from scipy.stats import binom, binomtest

import mark1
from mark1 import lab
from mark1.lab import runfile
from mark1.lab.solver import solve
from tests.cards import blots


@pytest.fixture
def repeat(tmp_path, undrawn):
    def repeat(name, seeds=3, measure="lamp_accuracy"):
        results = lab.experiment(name, tmp_path, seeds=seeds, jobs=1)
        assert results.passed
        assert all(one["ours"]["seeds"] == seeds for one in results.summary["published"])

        def at(stage, measure=measure, **where):
            where["stage"] = stage
            return mean(row[measure] for row in results.rows if where.items() <= row.items())

        return at

    return repeat


def test_the_list_has_every_file_and_a_slip_gets_a_hint(command):
    names = [entry["name"] for entry in command("experiment", "--json").json]
    files = Path(lab.__file__).with_name("experiments").glob("*.toml")
    assert sorted(names) == sorted(path.stem for path in files)
    assert len(names) == 17
    assert set(names) <= set(command("experiment").out.split())
    assert "did you mean 'alphabet'?" in command("experiment", "alfabet").err
    assert command("experiment", "--seeds", 2).status == 2


@pytest.mark.parametrize("name", list(lab.EXPERIMENTS)[:13])
def test_an_experiment_states_its_assumptions_and_stays_within_1960(name):
    stated = {"a_units", "excitatory", "inhibitory", "threshold", "field"}
    if name != "formulas":
        stated |= {"step", "travel", "margin", "framing", "code"}
    file = runfile.read(lab.EXPERIMENTS[name])
    assert len(file.seeds) == (16 if name == "unsteady" else 20)  # as the manual says
    for combination in file.combinations:
        assert stated <= combination.settings.keys()
        assert (combination.settings["preset"], combination.settings.get("margin", 0)) == (
            "mark1",
            0,
        )


def test_the_command_sets_the_published_figure_beside_ours(command, undrawn):
    options = "--seeds", 2, "--jobs", 1
    summary = command("experiment", "noise", *options, "--json").json
    assert summary["published"][2]["value"] == 0.75
    status, out, _ = command("run", "noise-results/run.toml", *options)
    assert status == 0
    assert "The other fell to about 75%" in out
    assert f"{summary['published'][1]['ours']['mean']:.1%}" in out


def test_alphabet(repeat):
    at = repeat("alphabet")
    assert at("train", epochs=20, noise=0) == 1
    assert at("train", epochs=20, noise=0.01) < 0.95
    assert at("reprinted", epochs=40, noise=0) < 0.95


def test_typeface(repeat):
    at = repeat("typeface")
    assert at("both", epochs=40, noise=0) == 1 > at("both", epochs=40, noise=0.01)
    assert at("second typeface", epochs=0, noise=0) < 0.5


def test_positions(repeat):
    at = repeat("positions", seeds=2)
    assert at("train", shift=2, epochs=200) == 1
    assert at("train", shift=4, epochs=200) < min(0.9, at("train", shift=4, epochs=40) + 0.1)


def test_noise(repeat):
    at = repeat("noise", seeds=6)
    assert at("test", noise=0) == 1
    assert at("test", noise=0.5) == pytest.approx(0.5, abs=0.03)
    pair = [at("test", noise=0.3, variant=wires) for wires in ("10 + 10 wires", "3 + 1 wires")]
    assert abs(pair[0] - pair[1]) < 0.12


def test_damage(repeat):
    at = repeat("damage")
    curve = [at("damaged", dead_units=share) for share in (0, 0.3, 0.6, 0.9, 1)]
    assert curve == sorted(curve, reverse=True)
    assert curve[0] - curve[1] < 0.15
    assert curve[-1] == 0.25
    assert at("taught again", dead_units=0.6) > curve[2]


def test_trainer(repeat):
    at = repeat("trainer", seeds=4)
    lead = {
        slips: at("test", procedure="forced", trainer_error=slips)
        - at("test", procedure="correct", trainer_error=slips)
        for slips in (0, 0.3)
    }
    assert abs(lead[0]) < 0.02 < 0.1 < lead[0.3]


def test_bars(repeat):
    at = repeat("bars", seeds=5)
    assert at("even", procedure="correct", trials=640) == at("lopsided", procedure="correct") == 1
    forced = [at("even", procedure="forced", system="alpha", trials=n) for n in (40, 640)]
    assert forced[0] == forced[1] < 1
    alpha, gamma = (at("lopsided", procedure="forced", system=s) for s in ("alpha", "gamma"))
    assert gamma > alpha + 0.2


def test_left_right(repeat):
    at = repeat("left-right", measure="matched_accuracy")
    assert at("test", "lamp_accuracy", variant="teacher", trials=50) > 0.95
    assert at("test", variant="no teacher, gamma and decay", trials=5) > 0.9
    assert at("test", variant="no teacher, alpha", trials=1000) < 0.55


def test_square_circle(repeat):
    at = repeat("square-circle")
    assert at("test", a_units=10) < at("test", a_units=100) < at("test", a_units=500)
    forced, correct = (at("test", a_units=500, procedure=p) for p in ("forced", "correct"))
    assert forced < min(correct, 0.998)


def test_formulas(repeat):
    at = repeat("formulas", seeds=2)
    for wiring in "7 + 3 wires, threshold 1", "3 + 7 wires, threshold 1":
        where = {"variant": wiring, "probe": 0.3, "overlap": 0.6}
        for chance in "pa", "pc":
            formula = at("probe", f"{chance}_formula", **where)
            assert at("probe", chance, **where) == pytest.approx(formula, abs=0.04)


def test_motors(repeat):
    at = repeat("motors")
    free = at("test", travel=256)
    assert at("test", travel=1) < free - 0.1
    assert at("test", travel=16) == pytest.approx(free, abs=0.02)


@pytest.mark.parametrize(
    ("margin", "larger_margin", "same"), [(0, 0, True), (0.75, 0.75, False), (0.75, 3, True)]
)
def test_step_and_travel_scale_together_only_if_the_margin_does_too(margin, larger_margin, same):
    retinas, labels = blots("AB", 40)
    small = mark1.Machine("AB", step=1, travel=8, margin=margin)
    large = mark1.Machine("AB", step=4, travel=32, margin=larger_margin)
    for machine in small, large:
        machine.train(retinas, labels)
    assert np.array_equal(4 * small.weights, large.weights) == same


def test_rotation(repeat):
    at = repeat("rotation", seeds=1)
    shapes = "square-circle:square,diamond"
    assert at("test", deck=shapes, rotate=0, shift=0) > 0.9
    assert at("test", deck=shapes, rotate=90, shift=2) == pytest.approx(0.5, abs=0.07)
    still, turned, moved = (
        at("test", deck="typeset:EX", rotate=rotate, shift=shift)
        for rotate, shift in [(0, 0), (180, 0), (180, 2)]
    )
    assert still > turned > moved + 0.1


def test_unsteady(write, undrawn):
    text = lab.EXPERIMENTS["unsteady"].read_text("utf-8")
    for name, values in ("meter_noise", [0, 4]), ("travel", [2.5, 5, 32]), ("dead_units", [0.6]):
        text = re.sub(rf"{name} = \[.*", f"{name} = {values}", text)
    maps = lab.run(write(text), seeds=8, jobs=1).graphs[:3]
    one, second, ever = (np.array([line.values for line in m.lines]).mean(axis=2) for m in maps)
    assert one[0].tolist() == [1, 1, 1]
    assert second[0, 0] < 0.8 < second[0, 2] == ever[0, 2] == ever[1, 2] == 1
    assert one[1, 1] >= 0.75
    assert 0.7 < second[1, 1] < 0.9
    assert ever[1, 1] <= 0.5


def test_tolerance(repeat):
    at = repeat("tolerance", seeds=1, measure="accuracy")
    sound = at("test", backlash=0, travel=32)
    borne = {"backlash": 16, "asymmetry": 0.6, "motor_noise": 1, "levels": 3, "meter_noise": 64}
    for name, amount in borne.items():
        assert at("test", travel=32, **{name: amount}) > sound - 0.035
    for name, amount in ("backlash", 4096), ("meter_noise", 4096), ("stuck_motors", 0.97):
        assert at("test", travel=32, **{name: amount}) < 0.6
    assert at("train", "corrections", backlash=256) > 3 * at("train", "corrections", backlash=0)


def test_capacity_follows_covers_count_and_end_stops_cost_some_of_it(write, undrawn):
    text = lab.EXPERIMENTS["capacity"].read_text("utf-8")
    text = re.sub(r"cards = \[.*", "cards = [25, 50, 70]", text.replace("[1, 4, 16, ", "[1, 16, "))
    rows = lab.run(write(text), seeds=40, jobs=1).rows

    def share(measure, **where):
        return mean(row[measure] for row in rows if where.items() <= row.items())

    for cards in 25, 50, 70:
        exact = binom.cdf(24, cards - 1, 0.5)
        assert share("cover", cards=cards) == pytest.approx(exact)
        assert binomtest(round(40 * share("solvable", cards=cards)), 40, exact).pvalue > 0.01
    assert (
        share("converged", cards=25, travel=1) < 0.1 < 0.9 < share("converged", cards=25, travel=16)
    )
    assert share("converged", cards=50, travel=16) < share("converged", cards=50, travel=10000)
    assert all(
        row["solvable"] and row["least_travel"] <= row["travel"] for row in rows if row["converged"]
    )


def test_connectedness_is_beyond_small_fields_however_many_units_there_are(tmp_path, undrawn):
    rows = lab.experiment("connectedness", tmp_path, seeds=1, jobs=1).rows
    small = [row for row in rows if row["field"] < 12]
    assert {row["a_units"] for row in small} >= {32, 8192}
    assert max(row["accuracy"] for row in small) <= 0.75
    assert not any(row.get("solvable") for row in small)
    large = [row for row in rows if row["field"] >= 12 and row["a_units"] >= 2048]
    assert all(row["converged"] for row in large if row["stage"] == "train")
    assert mean(row["accuracy"] for row in large if row["stage"] == "test") < 0.6


def test_parity_needs_a_unit_that_sees_every_spot_and_weights_that_double(tmp_path, undrawn):
    rows = lab.experiment("parity", tmp_path, seeds=1, jobs=1).rows
    assert len(rows) == 2 * 6 * 6
    for free, stopped in zip(rows[::2], rows[1::2], strict=True):
        spots = int(free["deck"][-1])
        assert free["solvable"] == free["converged"] == (free["excitatory"] >= spots)
        assert stopped["converged"] == (free["solvable"] and spots <= 4)
        if free["solvable"]:
            assert free["furthest"] >= free["least_travel"] == 2**spots


def test_units_that_count_the_spots_need_no_large_weights_for_parity():
    deck = mark1.load_deck("parity:6")
    wiring = np.zeros((7, 20, 20), int)
    wiring[:, 3:12:6, 2:18:6] = 1
    machine = mark1.Machine(deck.classes, wiring=wiring, thresholds=range(7), code="binary")
    assert solve(machine, deck.pictures, (deck.labels == "odd") * 1)["least_travel"] == 2


def test_train_points_to_the_experiment_where_a_larger_preset_would_not_help(command):
    err = command("train", "parity:3").err
    assert "mark1 experiment parity" in err
    assert "wide" not in err
