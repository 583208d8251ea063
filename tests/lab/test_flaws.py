"""The flaws of motors and meters, from the commands and from run files."""

import numpy as np
import pytest

import mark1
from mark1 import lab
from mark1.lab import runfile
from mark1.lab.output import charts

pytestmark = pytest.mark.usefixtures("undrawn")

FLAWS = {"backlash": 3, "asymmetry": -0.5, "motor_noise": 0.7, "levels": 9, "meter_noise": 20}
TRAIN = "[[stage]]\ntrain = 'bars'\nepochs = 3\n"


def trained(**settings):
    deck = mark1.load_deck("bars")
    machine = mark1.Machine(deck.classes, framing="fixed", **settings)
    return machine, machine.train(deck.pictures, deck.labels, 3)


@pytest.mark.parametrize(("name", "amount"), FLAWS.items())
def test_a_flaw_acts_alike_as_an_option_as_damage_and_in_a_sweep(command, write, name, amount):
    machine, report = trained(**{name: amount})
    assert not np.array_equal(machine.weights, trained()[0].weights)
    option = f"--{name.replace('_', '-')}"
    command("train", "bars", "--epochs", 3, option, amount, "--out", "m.mark1")
    damaged = lab.run(write(f"[[stage]]\ndamage = {{ {name} = {amount} }}\n{TRAIN}"))
    swept = f"[machine]\n{name} = [0, {amount}]\n{TRAIN}[[stage]]\nsave = 'm'"
    saved = lab.run(write(swept), jobs=1).folder / "m.2.mark1"
    for other in mark1.Machine.load("m.mark1"), damaged.machine, mark1.Machine.load(saved):
        assert np.array_equal(other.weights, machine.weights)
    assert damaged.rows[1]["corrections"] == sum(one.corrections for one in report.history)


def test_trials_count_their_corrections_too(write):
    rows = lab.run(write("[[stage]]\ntrain = 'bars'\ntrials = 120\n")).rows
    assert rows[0]["corrections"] == sum(one.corrections for one in trained()[1].history)


def test_transferred_weights_reach_only_the_motors_that_turn_and_the_nearest_level(write):
    sound, _ = trained()
    sound.save("m.mark1")
    stage = "[[stage]]\ntransfer = { stuck_motors = 0.5, levels = 5, travel = 4 }"
    faulty = lab.run(write(f"[machine]\nload = 'm.mark1'\n{stage}")).machine
    assert sound.weights[faulty.stuck].any()
    assert not faulty.weights[faulty.stuck].any()
    assert set(faulty.weights.flat) <= {-4, -2, 0, 2, 4}
    assert abs(faulty.weights - sound.weights.clip(-4, 4))[~faulty.stuck].max() == 1


VARIANTS = f"""
[machine]
seeds = 2
[variant.slack]
backlash = [0, 2, 8]
[variant.coarse]
levels = [3, 9]
backlash = [0, 1]
[variant.sound]
{TRAIN}
"""


def test_a_list_in_a_variant_is_swept_in_that_variant_alone(write):
    results = lab.run(write(VARIANTS), jobs=1)
    assert results.summary["points"] == 2 * (3 + 2 * 2 + 1)
    slack, coarse, sound = results.graphs
    assert (slack.x, slack.xs, len(slack.lines)) == ("slack.backlash", [0, 2, 8], 1)
    assert (coarse.x, len(coarse.lines), sound.x) == ("levels", 2, None)
    assert slack.lines[0].values[0] == sound.lines[0].values[0]
    assert all(len(seeds) == 2 for one in results.graphs for seeds in one.lines[0].values)
    [row] = [one for one in results.rows if one.get("slack.backlash") == 8 and one["seed"] == 0]
    assert row["furthest"] == abs(trained(backlash=8)[0].weights).max()
    with pytest.raises(mark1.Mark1Error, match=r"where = { variant"):
        lab.run(write(VARIANTS + "[[plot]]\nx = 'levels'"))


def test_moves_under_machine_reach_every_stage_that_has_none_of_its_own(write):
    test = "[[stage]]\ntest = 'bars'\n"
    file = runfile.read(write(f"[machine]\nrotate = [10, 20]\n{TRAIN}{test}{test}rotate = 5"))
    turns = [[stage.rotate for stage in one.stages] for one in file.combinations]
    assert turns == [[10, 10, 5], [20, 20, 5]]


MAP = f"""
[machine]
a_units = [2, 100]
meter_noise = [0, 1000]
{TRAIN}
[[plot]]
x = "a_units"
map = "meter_noise"
target = [0.9, 1]
"""


def test_a_map_has_a_cell_for_each_pair_of_values_and_marks_its_target(write):
    results = lab.run(write(MAP), jobs=1)
    [axes] = charts.sweep("", results.graphs, "").axes
    cells = {text.get_position(): text for text in axes.texts}
    for row in results.rows:
        cell = cells[0.5 + (row["a_units"] == 100), 0.5 + (row["meter_noise"] == 1000)]
        assert cell.get_text() == f"{100 * row['accuracy']:.0f}"
        assert (cell.get_weight() == "bold") == (row["accuracy"] >= 0.9)
    assert {text.get_weight() for text in axes.texts} == {"bold", "normal"}
    with pytest.raises(mark1.Mark1Error, match="hold any other list still"):
        lab.run(write(MAP.replace("epochs = 3", "epochs = [1, 3]")))
