import pytest

from mark1 import Mark1Error
from mark1.files import check_writable, replacing


def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("name", ["loop/file", "x" * 999, "missing/file", "."])
def test_impossible_places_are_named(tmp_path, name):
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(Mark1Error, match="cannot write"):
        check_writable(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["loop"]
