"""A run removes and replaces only the files that a run wrote."""

import errno
import sys
from pathlib import Path

import pytest

from mark1 import Mark1Error, lab
from tests.lab.files import contents, table

pytestmark = pytest.mark.usefixtures("undrawn")

BARS = '[[stage]]\ntrain = "bars"\n'
SAVING = BARS + '[[stage]]\nsave = "best"'
MINE = ("plot.png", "sweep.csv", "best.2026.mark1", "unfinished.jsonl")


def test_results_are_replaced_only_when_asked_and_other_files_never(command, write):
    command("run", write(BARS + '[[stage]]\nsave = "old"'), "--out", "here")
    Path("here/mine.mark1").write_text("mine")
    before = contents("here")
    refused = command("run", write(BARS + "epochs = 1"), "--out", "here")
    assert (refused.status, contents("here")) == (2, before)
    assert "--overwrite" in refused.err
    assert command("run", write("nonsense", "bad.toml"), "--out", "here", "--overwrite").status == 2
    assert contents("here") == before

    assert command("run", "job.toml", "--out", "here", "--overwrite").status == 0
    assert len(table("here/history.csv")) == 1
    assert set(before) - set(contents("here")) == {"old.mark1"}


@pytest.mark.parametrize("out", [".", "job.toml", "job.toml/under"])
def test_a_place_that_is_not_for_results_is_refused(command, write, out):
    status, _, err = command("run", write(BARS), "--out", out, "--overwrite")
    assert (status, list(contents("."))) == (2, ["job.toml"])
    assert (out.partition("/")[0] if sys.platform == "win32" else out) in err


def test_somebody_elses_settings_are_not_taken_for_results(command, write):
    write('{"versions": []}', "settings.json")
    write(BARS, "run.toml")
    before = contents(".")
    assert command("run", "run.toml", "--out", ".", "--overwrite").status == 2
    assert contents(".") == before


def test_overwriting_spares_files_that_only_look_like_results(command, write):
    command("run", write(SAVING), "--out", "here")
    for name in MINE:
        Path("here", name).write_text("mine")
    Path("here/best.mark1").write_text("trained further")
    assert command("run", write(BARS + "epochs = 1"), "--out", "here", "--overwrite").status == 0
    assert [Path("here", name).read_text() for name in MINE] == ["mine"] * 4
    assert Path("here/best.mark1").read_text() == "trained further"
    assert len(table("here/history.csv")) == 1


@pytest.mark.parametrize(
    ("name", "seeds"), [("machine.mark1", None), ("plot.png", 2), ("best.2.mark1", 2)]
)
def test_a_users_file_in_the_way_is_named_before_anything_is_removed(write, name, seeds):
    lab.run(write(SAVING), "here")
    Path("here", name).write_text("mine")
    before = contents("here")
    with pytest.raises(Mark1Error, match=f"would write over .*{name}.*move that file"):
        lab.run("job.toml", "here", overwrite=True, seeds=seeds, jobs=1)
    assert contents("here") == before
    Path("here", name).rename("here/moved")
    assert lab.run("job.toml", "here", overwrite=True, seeds=seeds, jobs=1).passed


def test_a_file_that_takes_a_name_during_the_run_stays(write):
    lab.run(write(BARS), "here", begun=lambda _: Path("here/history.csv").write_text("mine"))
    assert Path("here/history.csv").read_text() == "mine"
    assert table("here/history-2.csv")


def test_the_folders_own_run_file_can_be_edited_and_run_again(write):
    lab.run(write(BARS), "here")
    lab.run(write(BARS + "epochs = 1", "here/run.toml"), "here", overwrite=True)
    assert len(table("here/history.csv")) == 1
    with pytest.raises(Mark1Error, match=r"would write over .*run\.toml"):
        lab.run("job.toml", "here", overwrite=True)


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_live_runs_folder_is_not_given_to_another(write, overwrite):
    def second(folder):
        with pytest.raises(Mark1Error, match="another run is using") as refusal:
            lab.run("job.toml", folder.path, overwrite=overwrite)
        assert "--overwrite" not in str(refusal.value)
        assert lab.run("job.toml").folder.name == "job-results-2"

    lab.run(write(BARS), begun=second)
    assert lab.run("job.toml", overwrite=True).folder.name == "job-results"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("code", ["ENOLCK", "ENOSYS", "EOPNOTSUPP", "EINVAL"])
def test_a_drive_without_locks_takes_a_run_and_keeps_no_lock_files(write, monkeypatch, code):
    def refuse(*_):
        raise OSError(getattr(errno, code), "no locks here")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    lab.run(write(BARS), "here")
    Path("here/.mark1-0123abcd.part").write_text("a draft whose writer may be alive")
    assert lab.run("job.toml", "here", overwrite=True).passed
    hidden = {path.name for path in Path("here").glob(".*")}
    assert hidden == {".checksums", ".mark1-0123abcd.part"}
