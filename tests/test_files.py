import subprocess
import sys

import pytest

from mark1 import Mark1Error
from mark1.files import check_writable, csv_bytes, replacing, unused

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs links and file modes")


@POSIX
def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("name", ["x" * 999, "missing/file", "."], ids=["long", "missing", "dot"])
def test_impossible_places_are_named(tmp_path, name):
    with pytest.raises(Mark1Error, match="cannot write"):
        check_writable(tmp_path / name)
    assert not list(tmp_path.iterdir())


@POSIX
def test_a_loop_of_links_is_named(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(Mark1Error, match="cannot write"):
        check_writable(tmp_path / "loop/file")
    assert [path.name for path in tmp_path.iterdir()] == ["loop"]


def test_a_draft_is_cleared_away_once_its_writer_is_dead_and_not_before(tmp_path):
    code = (
        "import sys; from mark1.files import replacing\n"
        "with replacing(sys.argv[1]): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path / "theirs"], **pipes) as writer:
        writer.stdout.readline()
        [draft] = tmp_path.glob("*.part")
        check_writable(tmp_path / "ours")
        assert draft.exists()
        writer.kill()
    (tmp_path / ".mark1-notes.part").write_text("mine")
    with replacing(tmp_path / "ours"):
        pass
    assert {path.name for path in tmp_path.iterdir()} == {"ours", ".mark1-notes.part"}


def test_an_unused_name_is_numbered_before_its_ending(tmp_path):
    assert unused(tmp_path / "a.png").name == "a.png"
    (tmp_path / "a.png").touch()
    (tmp_path / "a-2.png").touch()
    (tmp_path / "v1.5").mkdir()
    assert [unused(tmp_path / name).name for name in ("a.png", "v1.5")] == ["a-3.png", "v1.5-2"]


def test_a_table_guards_formulas_but_leaves_numbers_and_lone_signs_as_they_are():
    harmless, risky = ["-1", "+1", "-0.5", "+", "-", "="], ["=A1", "-1+A1", " +A1", "@SUM(A1)"]
    assert csv_bytes([harmless]) == b"-1,+1,-0.5,+,-,=\r\n"
    assert csv_bytes([risky]) == b"'=A1,'-1+A1,' +A1,'@SUM(A1)\r\n"
