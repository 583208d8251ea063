import warnings

import numpy as np
import pytest
from PIL import Image

from mark1 import lab
from mark1.lab.output import charts, wording

BARS = "[[stage]]\ntrain = 'bars'\n"


def test_the_plot_shows_the_mean_and_the_spread_in_order(write):
    text = "[machine]\nseeds = 4\na_units = [400, 4, 40]\n" + BARS + "epochs = 1"
    results = lab.run(write(text), jobs=1)
    with Image.open(results.folder / "plot.png") as picture:
        assert picture.width == 720
    [axes] = charts.sweep("", results.graphs, "").axes
    found = [[row["accuracy"] for row in results.rows if row["a_units"] == n] for n in (4, 40, 400)]
    assert axes.lines[0].get_xdata().tolist() == [4, 40, 400]
    assert axes.lines[0].get_ydata() == pytest.approx(np.mean(found, axis=1))
    band = axes.collections[0].get_paths()[0].vertices
    assert band[band[:, 0] == 4, 1].min() == pytest.approx(np.percentile(found[0], 10))


@pytest.mark.parametrize(
    "text",
    [
        "[machine]\nseeds = 2\n" + BARS,
        BARS + "shuffle = [true, false]\nepochs = [0]\n[[plot]]\ny = ['passes', 'accuracy']",
        "[machine]\nthreshold = [10]\nexcitatory = 10\n[[stage]]\nprobe = 0.01\n[[plot]]\ny = 'pc'",
    ],
    ids=["only seeds", "one value", "no figure"],
)
def test_awkward_sweeps_are_drawn_without_complaint(command, write, text):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert command("run", write(text), "--jobs", 1).status == 0


def test_a_third_list_gets_panels(write, undrawn):
    lists = "[machine]\na_units = [8, 16, 32, 64]\nstep = [1, 2, 3]\nsystem = ['alpha', 'gamma']\n"
    plots = lab.run(write(lists + BARS + "epochs = 1"), jobs=1).summary["plots"]
    assert [(plot["title"], plot["x"], len(plot["lines"])) for plot in plots] == [
        ("train: alpha", "a_units", 3),
        ("train: gamma", "a_units", 3),
    ]


def test_only_a_faultless_score_reads_100():
    assert [wording.figure("accuracy", share) for share in (1, 0.9999)] == ["100.0%", ">99.9%"]


def test_measures_of_different_scales_get_axes_of_their_own(write, undrawn):
    text = BARS + "epochs = [1, 9]\n[[plot]]\ny = ['accuracy', 'passes', 'at_stops']"
    shares, passes = charts.sweep("", lab.run(write(text), jobs=1).graphs, "").axes
    assert (shares.get_ylabel(), len(shares.lines), passes.get_ylabel()) == ("Share", 2, "Passes")
    assert shares.get_ylim()[1] < 1.1 < passes.get_ylim()[1]
