"""The exhibit's texts are complete, and a curator's file works or is refused with its cause."""

import re
import tomllib
from pathlib import Path

import pytest

from mark1.errors import Mark1Error
from mark1.operating.wording import ENGLISH
from mark1.panel.art import typefaces
from mark1.panel.exhibit import text
from tests.panel.looking import words

# These need a control that the exhibit lacks, or a visitor's earlier drawing before the camera.
NEVER_SAID = {"reading.card", "reading.card_unanswered", "camera.test", "camera.rehearsing"}
CURATORS = (
    '[camera]\ndraw_here = "Gribouille ici, c\u2019est ça"\n\n[outcome]\nnow = "“{answer}”"\n'
)


def flat(table):
    return {f"{part}.{key}": said for part in table for key, said in table[part].items()}


def shipped(language):
    return flat(tomllib.loads((text.FOLDER / f"{language}.toml").read_text("utf-8")))


def load(tmp_path, content):
    (path := tmp_path / "ours.toml").write_bytes(content)
    return text.load([str(path)])[0]


def test_the_english_text_rewords_all_that_the_panel_would_say():
    english, panel = shipped("en"), flat(ENGLISH.table)
    assert panel.keys() - english.keys() == NEVER_SAID
    for key, said in english.items():
        assert {*text.PLACEHOLDER.findall(said)} <= {*text.PLACEHOLDER.findall(panel.get(key, ""))}
        assert not re.search(r"\b(deck|pass|A-unit|margin|photocell|potentiometer)", said, re.I)


@pytest.mark.parametrize("language", text.LANGUAGES)
def test_a_translation_has_every_sentence_and_fact_and_needs_no_other_font(language):
    english, own = {key: said for key, said in shipped("en").items() if said}, shipped(language)
    for key, said in english.items():
        assert {*text.PLACEHOLDER.findall(own[key])} == {*text.PLACEHOLDER.findall(said)}, key
        assert re.findall(r"\d+", own[key]) == re.findall(r"\d+", said) or key == "about.why", key
        face = typefaces.LEGEND if own[key].isupper() else typefaces.PROSE
        assert all(typefaces._has(face.file, letter) for letter in set(own[key])), key


def test_each_language_writes_thousands_in_its_own_way():
    said = [words("bay.some", shown=512, knobs=32768) for words in text.load(["en", "de", "fr"])]
    assert said == ["512 of 32,768 knobs", "512 von 32.768", "512 sur 32\u00a0768"]


@pytest.mark.parametrize(
    "content",
    [
        CURATORS.encode(),
        CURATORS.encode("utf-8-sig"),
        CURATORS.replace("\n", "\r\n").encode("utf-8-sig"),
        CURATORS.replace("ç", "c\u0327").strip().encode(),
    ],
    ids=["clean", "BOM", "Windows", "Mac"],
)
def test_a_curators_file_holds_only_what_it_changes(tmp_path, content):
    own, english = (flat(one.table) for one in (load(tmp_path, content), *text.load(["en"])))
    changes = {"camera.draw_here": "Gribouille ici, c\u2019est ça", "outcome.now": "“{answer}”"}
    assert own == english | changes


def test_a_file_can_be_based_on_another_language_and_gets_a_key_of_its_own(tmp_path):
    own = load(tmp_path, b'[language]\nbased_on = "de"\n[keys]\nrun = "LOS"')
    assert (own("keys.run"), own("keys.pause"), own("stage.next")) == ("LOS", "PAUSE", "WEITER")
    for other, names in ("en", ["English", "Deutsch"]), ("de", ["Deutsch", "ours"]):
        texts = text.load([other, other, str(tmp_path / "ours.toml")])
        assert [words("language.name") for words in texts] == names


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[welcom]\nstart = "Hi"', "no heading 'welcom'; did you mean 'welcome'"),
        ('[welcome]\nstrat = "Hi"', "no key 'strat'; did you mean 'start'"),
        ('start = "Hi"', "'start' must stand under its heading"),
        ('[title]\nstart = "Hi"', "start belongs under [welcome], not [title]"),
        ('[title]\nname = "A"\n[title]', "each heading can stand only once"),
        ("[title]\nname = 1960", "title.name: it must be text"),
        ("[title.name]", "title.name: it must be text"),
        ("[title]\r\nname = “Hi”\r\n", "not curly ones"),
        ('[title]\nname = "Hi”', "not curly ones"),
        ('[title]\nname =\xa0"Hi"', "the no-break one"),
        ("[title]\nname = Hi", "line 2, column 8) in 'name = Hi'; write key = \"Sentence\""),
        ('[outcome]\nnow = "{anwser}"', "no placeholder '{anwser}'; did you mean '{answer}'"),
        ('[outcome]\nnow = "{answer"', "outcome.now: it has a stray {"),
        ('[outcome]\nnow = "{{answer}}"', "a stray {"),
        ('[outcome]\nnow = "Yes :-}"', "a stray }"),
        ('[outcome]\nnow = "{answer.upper}"', "no placeholder '{answer.upper}'"),
        ('[outcome]\nnow = "{answer[0]}"', "no placeholder"),
        ('[outcome]\nnow = "{answer!r}"', "no placeholder"),
        ('[outcome]\nnow = "{answer:>999999999}"', "no placeholder"),
        ('[outcome]\nnone = "{}"', "no placeholder '{}'; there is none at all"),
        ('[language]\nbased_on = "it"', "no language 'it'; choose from en, de, es, fr"),
        pytest.param(f'[about]\nwho = "{"a" * 601}"', "limit of 600 characters", id="long"),
        pytest.param("#" * (2**20 + 1), "limit of 1,048,576 bytes", id="large"),
        pytest.param(CURATORS.encode("cp1252"), "not UTF-8", id="cp1252"),
        pytest.param(CURATORS.encode("utf-16"), "not UTF-8", id="utf-16"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, cause):
    with pytest.raises(Mark1Error, match=f"ours.toml: .*{re.escape(cause)}"):
        load(tmp_path, content if isinstance(content, bytes) else content.encode())


def test_text_stays_text(attend, tmp_path):
    own = load(tmp_path, b"[camera]\ndraw_here = '%s $x <b>\\n'\ntry = \"{last}\\u0000{last}\"")
    assert {"%s $x <b>\\n", "X X"} <= {*words(attend(texts=[own]), "camera")}
    assert own("outcome.now", answer="{label}") == "Now it says {label}."


def test_the_command_checks_its_texts_before_it_opens_a_window(command, monkeypatch):
    monkeypatch.setattr("mark1.panel.window.Window", None)
    Path("ours.toml").write_text('[keys]\nrnu = "GO"')
    assert "did you mean 'run'" in command("panel", "--exhibit", "--text", "ours.toml").err
    assert "en, de, es, fr" in command("panel", "--exhibit", "--text", "it").err
    assert "add --exhibit" in command("panel", "--text", "de").err
    six = [word for name in "abcdef" for word in ("--text", name)]
    assert "5 times at most" in command("panel", "--exhibit", *six).err
    line = "panel --exhibit --text de --text fr --frames 2 --size 640x360 --json"
    assert command(*line.split()).json["frames"] == 2
