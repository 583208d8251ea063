"""Bad run files: each gets one message with the file, the key and the cause, before any work."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mark1 import Mark1Error
from mark1.lab import runfile
from mark1.lab.plan import prepare

TRAIN = '[[stage]]\ntrain = "bars"\n'
SWEEP = "[machine]\na_units = [8, 16]\n" + TRAIN
CLAIM = '[[published]]\nclaim = "c"\nsource = "s"\nstage = "train"\n'

BAD = [
    ("", "no stages"),
    ("[machin]\n" + TRAIN, "no key 'machin'; did you mean 'machine'?"),
    ("[machine]\na-units = 9\n" + TRAIN, "no setting 'a-units'; did you mean 'a_units'?"),
    ("[machine]\na_units = 0\n" + TRAIN, "[machine]: a_units cannot be 0"),
    ("[machine]\na_units = true\n" + TRAIN, "a_units cannot be True"),
    ("[machine]\nstep = nan\n" + TRAIN, "step cannot be nan"),
    ('[machine]\npreset = "wid"\n' + TRAIN, "did you mean 'wide'?"),
    ("a_units = 9\n" + TRAIN, "a_units belongs under [machine]"),
    ("[sweep]\nseeds = 2\n" + TRAIN, "list a setting's values where it stands"),
    ('[stage]\ntrain = "bars"', "needs double brackets"),
    ('[[stage]]\ntrian = "bars"', "stage 1: there is no key 'trian'; did you mean 'train'?"),
    ("[[stage]]\nepochs = 3", "needs one of the keys train"),
    ('[[stage]]\ntrain = "leters"', "did you mean 'letters'?"),
    ("[[stage]]\ntrain = []", "train cannot be []"),
    ('[[stage]]\ntrain = "a\\u0000"', "no file or folder"),
    ("[[stage]]\ntrain = bars\n", "put words in quotation marks"),
    ("[[stage]]\ntrain = \u201cbars\u201d\n", "straight quotation marks"),
    ('[[stage]]\ntrain = "C:\\Users\\me"\n', "write paths with /"),
    (TRAIN + "shuffle = False\n", "small letters"),
    ("[machine]\nnoise = 0,5\n" + TRAIN, "write a fraction as 0.5"),
    ("a = " + "[" * 5000, "nested too deeply"),
    ("#" * 2**21, "limit"),
    (TRAIN + 'test = "bars"', "both train and test"),
    (TRAIN + "epoch = 3", "did you mean 'epochs'?"),
    (TRAIN + "epochs = -1", "epochs cannot be -1"),
    (TRAIN + "epochs = 2.5", "epochs cannot be 2.5"),
    (TRAIN + "epochs = 2\ntrials = 5", "cannot go with epochs"),
    (TRAIN + "noise = 0.1", "noise belongs under [machine]"),
    (TRAIN + "cards = 5000000", "past the limit"),
    (TRAIN + "repeat = 5000000", "past the limit"),
    (TRAIN + "cards = 600000", "1,200,000 cards are past the limit of 1,000,000"),
    (TRAIN + "repeat = 200000", "8,000,000 cards are past the limit"),
    (TRAIN + "favour = { vertcal = 2 }", "did you mean 'vertical'?"),
    (TRAIN + "favour = { vertical = 0, horizontal = 0 }", "leaves no cards"),
    (TRAIN + "at_least = { acuracy = 0.9 }", "did you mean 'accuracy'?"),
    (TRAIN + "at_least = { accuracy = 90 }", "a share from 0 to 1"),
    (TRAIN + "at_least = 0.9", "it should be a table"),
    (TRAIN + 'name = "a"\n' + TRAIN + 'name = "a"', "two stages have the name 'a'"),
    (TRAIN + '[[stage]]\ntest = "left-right"', "does not know the classes 'left', 'right'"),
    ("[[stage]]\ntrain = true", 'train = true needs deck = "..." under [machine]'),
    ('[machine]\ndeck = "bars"\n' + TRAIN, "write train = true"),
    ("[machine]\ndeck = 7\n" + TRAIN, "deck cannot be 7"),
    ('[machine]\nwiring = "edge"\n' + TRAIN, "did you mean 'edges'?"),
    ('[machine]\nwiring = "gone.csv"\n' + TRAIN, "cannot read the wiring gone.csv"),
    ('[machine]\nwiring = "edges"\n[[stage]]\nprobe = 0.1', "assume random wiring"),
    ("[machine]\nrecord = 5\nseeds = 2\n" + TRAIN, "record is for one machine"),
    ("[machine]\nvalidation = 0.2\n" + TRAIN, "validation is for data files"),
    (TRAIN + "record = 5", "record belongs under [machine]"),
    (TRAIN + 'deck = "bars"', "deck belongs under [machine]"),
    (TRAIN + "at_least = { solvable = true }", "needs a train or test stage with solve = true"),
    ('[[stage]]\ntrain = "letters"\ncards = 99\nsolve = true', "use fewer cards or A-units"),
    (SWEEP + CLAIM + "value = 75", "a share from 0 to 1"),
    (TRAIN + "[[stage]]\nchange = { a_units = 9 }", "stage 2: changing a_units would rewire"),
    (TRAIN + "[[stage]]\nchange = { threshold = 99 }", "stage 2: threshold 99 is above"),
    (TRAIN + "[[stage]]\ndamage = { dead_unit = 0.1 }", "did you mean 'dead_units'?"),
    (TRAIN + "[[stage]]\ndamage = { noise = 10 }", "stage 2: noise cannot be 10"),
    (TRAIN + '[[stage]]\nsave = "../out"', "names a file in the results folder"),
    (TRAIN + '[[stage]]\nsave = "machine"', "is taken"),
    ("[[stage]]\nprobe = 0.9", "do not fit on a retina"),
    ('[machine]\nload = "gone.mark1"\n' + TRAIN, "gone.mark1"),
    ('[machine]\nload = "a\\u0000"\n' + TRAIN, "cannot open the machine"),
    ('[machine]\nload = "x"\nseeds = 2\n' + TRAIN, "seeds cannot go with load"),
    ("[machine]\nseed = [1, -2]\n" + TRAIN, "seed cannot be -2"),
    ("[machine]\na_units = []\n" + TRAIN, "list one or more"),
    ("[machine]\na_units = [8, 8]\n" + TRAIN, "lists 8 twice"),
    ('[machine]\nsystem = ["alpha", "gama"]\n' + TRAIN, "system cannot be 'gama'"),
    ("[machine]\na_units = [512, 1024]\n" + TRAIN, "the 1960 machine had 512"),
    ("[machine]\nseeds = 150000\nstep = [1, 2]\n" + TRAIN, "300,000 points are past the limit"),
    ("[machine]\nseeds = 2\n[[stage]]\nzero = true", "needs a stage that measures"),
    (SWEEP + "[variant.a]\na_units = 4", "variant 'a': a_units can only be varied"),
    (SWEEP + 'watch = "bars"', "list values for epochs"),
    (SWEEP + '[[plot]]\nx = "a_unit"', "plot 1: there is no list called 'a_unit'"),
    (SWEEP + '[[plot]]\ny = "pa"', "no measure 'pa'"),
    (SWEEP + "[[plot]]\nwhere = { a_units = 9 }", "not one of [8, 16]"),
    (SWEEP + CLAIM, "where needs a value for a_units"),
    (TRAIN + CLAIM, "need a sweep"),
]


@pytest.mark.parametrize(("text", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_a_bad_file_is_refused_before_anything_is_written(command, write, text, cause):
    status, out, err = command("run", write(text), "--json")
    assert (status, out) == (2, "")
    assert err.startswith("mark1: job.toml: ")
    assert cause in err
    assert [path.name for path in Path().iterdir()] == ["job.toml"]


def test_files_that_are_not_run_files(command):
    Path("wide.toml").write_text(TRAIN, "utf-16")
    for name, cause in ("wide.toml", "saved as UTF-8"), ("gone", "No such"), (".", "directory"):
        status, _, err = command("run", name)
        assert status == 2
        assert cause in err


def test_a_file_from_notepad_reads_like_any_other(write):
    Path("notepad.toml").write_bytes(SWEEP.replace("\n", "\r\n").encode("utf-8-sig"))
    assert runfile.read("notepad.toml").combinations == runfile.read(write(SWEEP)).combinations


def test_lists_of_one_name_are_told_apart_by_their_stages(write):
    text = "[machine]\nnoise = [0, 0.1]\n" + TRAIN + "[[stage]]\ndamage = { noise = [0.2, 0.3] }"
    combinations = runfile.read(write(text)).combinations
    assert combinations[1].where == {"noise": 0, "damage.noise": 0.3}
    found = [
        (combination.settings["noise"], combination.stages[1].damage["noise"])
        for combination in combinations
    ]
    assert found == [(0, 0.2), (0, 0.3), (0.1, 0.2), (0.1, 0.3)]


KEYS = "seed seeds preset step noise load name train test epochs cards shift favour watch at_least"
KEYS += " deck wiring record validation labels solve against"
KEYS += " change damage save probe zero x y where stages stage value title variant machine"
VALUES = ["0", "2", "-1", "0.5", "inf", "true", '""', '"bars"', '"train"', "1979-05-27", "[]"]
VALUES += ["[1, 2]", "[[1]]", '["bars", 1]', "{}", "{ step = [1, 2] }", "{ step = {} }", "[{}]"]
HEADS = ["[machine]", "[[stage]]", TRAIN, "[[plot]]", CLAIM, "[variant.v]", ""]
LINES = st.dictionaries(st.sampled_from(KEYS.split()), st.sampled_from(VALUES), max_size=2)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(HEADS), LINES), max_size=2))
def test_any_value_under_any_key_is_accepted_or_refused_and_never_crashes(write, tables):
    lines = [[head, *map(" = ".join, table.items())] for head, table in tables]
    with suppress(Mark1Error):
        plan = prepare(runfile.read(write("\n".join([*map("\n".join, lines), TRAIN]))))
        assert len(plan.fingerprint) == 64
