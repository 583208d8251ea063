"""This module reads what the exhibit says: a language of its own, or a curator's file."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mark1.errors import Mark1Error, check_names, within
from mark1.operating.wording import ENGLISH, Wording

Table = dict[str, dict[str, str]]

FOLDER = Path(__file__).with_name("texts")
LANGUAGES = "en", "de", "es", "fr"
MOST_TEXTS = 5  # for which the title has room for keys
MOST_BYTES = 2**20  # in a file
LONGEST = 600  # characters in one value
PLACEHOLDER = re.compile(r"\{(\w+)\}")


class ExhibitText(Wording):
    """The exhibit's words in one language, which also has its own way of writing thousands."""

    def __call__(self, key: str, /, **facts: object) -> str:
        for name, fact in facts.items():
            if isinstance(fact, int):
                facts[name] = f"{fact:,}".replace(",", self.table["language"]["thousands"])
        return super().__call__(key, **facts)


def load(sources: Sequence[str]) -> list[ExhibitText]:
    """Return the text for each name of a language or path of a file, or say what is wrong."""
    if len(set(sources)) > MOST_TEXTS:
        raise Mark1Error(f"--text can be given {MOST_TEXTS} times at most")
    tables = {}
    for source in sources:
        with within(f"--text {source}"):
            tables[source] = _table(source)
    names = [table["language"]["name"] for table in tables.values()]
    for (source, table), name in zip(tables.items(), names, strict=True):
        if source not in LANGUAGES and names.count(name) > 1:  # two keys must not look alike
            table["language"]["name"] = re.sub("[{}]", "", Path(source).stem)
    return [ExhibitText(table) for table in tables.values()]


def _table(source: str) -> Table:
    """Lay a file's sentences over those of the language that it is based on."""
    english = _read(FOLDER / "en.toml")
    own = _read(FOLDER / f"{source}.toml" if source in LANGUAGES else Path(source))
    _check(own, english)
    base = (english["language"] | own.get("language", {}))["based_on"]
    check_names([base], LANGUAGES, "language")
    table: Table = {}
    for layer in ENGLISH.table, english, _read(FOLDER / f"{base}.toml"), own:
        for section, sentences in layer.items():
            table.setdefault(section, {}).update(sentences)
    return table


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise Mark1Error(f"there is no such file, and the languages are {', '.join(LANGUAGES)}")
    if path.stat().st_size > MOST_BYTES:
        raise Mark1Error(f"it is past the limit of {MOST_BYTES:,} bytes")
    try:
        # A letter and its accent are joined, or the spacing of capitals would part them.
        text = unicodedata.normalize("NFC", path.read_text("utf-8-sig"))
        return tomllib.loads(text)
    except OSError as error:
        raise Mark1Error(f"it cannot be read: {error.strerror}") from None
    except UnicodeError:
        raise Mark1Error("it is not UTF-8: save it as plain text, in that encoding") from None
    except RecursionError:
        raise Mark1Error("its brackets are nested too deeply") from None
    except ValueError as error:
        raise Mark1Error(f"it is not valid TOML: {error}{_hint(text, str(error))}") from None


def _hint(text: str, complaint: str) -> str:
    """Quote the line that TOML could not read, and say how it should look."""
    number = re.search(r"at line (\d+)", complaint)
    line = text.split("\n")[int(number[1]) - 1 if number else -1].strip()
    if re.search("twice|overwrite", complaint):
        advice = "each heading can stand only once, and each key once under it"
    elif re.search(r"=\s*[„“”«\u2018\u2019]|[“”»]$", line):
        advice = 'put straight quotation marks (") round the sentence, not curly ones'
    elif "\xa0" in line.partition('"')[0]:
        advice = "type an ordinary space in place of the no-break one (\\xa0)"
    else:
        advice = 'write key = "Sentence" on one line, with no " or \\ inside the sentence'
    return f" in {line[:80]!r}; {advice}"


def _check(own: dict[str, Any], english: Table) -> None:
    """Refuse any key that the English text lacks, and any value that is no plain sentence."""
    for section, sentences in own.items():
        if not isinstance(sentences, dict):
            raise Mark1Error(f"{section!r} must stand under its heading, such as [welcome]")
        check_names([section], english, "heading")
        for name, sentence in sentences.items():
            homes = [f"[{other}]" for other in english if name in english[other]]
            if homes and name not in english[section]:
                raise Mark1Error(f"{name} belongs under {' or '.join(homes)}, not [{section}]")
            with within(f"under [{section}]"):
                check_names([name], english[section], "key")
            with within(f"{section}.{name}"):
                _check_sentence(sentence, PLACEHOLDER.findall(english[section][name]))


def _check_sentence(sentence: object, placeholders: list[str]) -> None:
    """Allow braces only round a known placeholder, so that filling them in can do nothing else."""
    if not isinstance(sentence, str):
        raise Mark1Error("it must be text, between quotation marks")
    if len(sentence) > LONGEST:
        raise Mark1Error(f"it is past the limit of {LONGEST} characters")
    known = [f"{{{name}}}" for name in dict.fromkeys(placeholders)]
    for braces in re.findall(r"\{[^{}]*\}|[{}]", sentence):
        if len(braces) == 1:
            raise Mark1Error(f"it has a stray {braces}; braces go only round a placeholder")
        check_names([braces], known, "placeholder")
