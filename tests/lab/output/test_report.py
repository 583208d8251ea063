from base64 import b64decode
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mark1
from mark1 import lab
from mark1.lab.output import report
from tests.lab.files import save_blocks, table

BARS = '[[stage]]\ntrain = "bars"\n'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], []
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text.append(data)


def test_names_stay_text_and_the_report_stands_alone(write):
    names = ('<script>"x" onload="y"</script>', "=1+\u732b")
    path = write(
        "title = '</title><script>$x$'\n[[stage]]\ntrain = 'blocks.npz'\nname = '@<i>'\n"
        "[[stage]]\ndamage = { noise = 0.5 }\n[[stage]]\ntest = 'blocks.npz'\nfresh = false"
    )
    save_blocks("blocks.npz", names)
    results = lab.run(path)
    page = Page(results.folder / "report.html")
    assert not {"script", "i", "link"} & set(page.tags)
    assert {*names, "</title><script>$x$", "@<i>"} <= set(page.text)
    assert "onload" not in dict(page.attributes)
    sources = [value for name, value in page.attributes if name in ("src", "href")]
    assert all(source.startswith("data:image/") for source in sources)
    misread = round(20 * (1 - results.rows[-1]["accuracy"]))
    assert len(sources) == 2 + 2 * len(names) + misread + 2 * 12  # plots, weights and cards
    assert misread
    rows = table(results.folder / "confusion.csv")
    assert {row["label"] for row in rows} == {names[0], "'" + names[1]}
    assert rows[0]["stage"] == table(results.folder / "history.csv")[0]["stage"] == "'@<i>"


def test_prose_is_markdown_in_which_html_stays_text_and_nothing_is_fetched(command, write, undrawn):
    prose = """
        Some **bold** words and <script>a tag</script>.

        - [safe](https://example.org) [unsafe](javascript:go()) ![picture](https://example.org/a.png)
    """
    out = command("run", write(f"about = '''{prose}'''\nnotes = '<u>*last*</u>'\n" + BARS)).out
    assert "Some bold words and <script>a tag</script>." in out
    assert "<u>last</u>" in out
    page = Page("job-results/report.html")
    assert {"strong", "li", "em"} <= set(page.tags)
    assert not {"script", "u"} & set(page.tags)
    assert " words and <script>a tag</script>." in page.text
    assert all(value.startswith("https:") for name, value in page.attributes if name == "href")
    assert all(value.startswith("data:") for name, value in page.attributes if name == "src")


@pytest.mark.parametrize("text", ["[[stage]]\nprobe = 0.3", '[[stage]]\ntest = "bars"'])
def test_an_untrained_machine_has_a_report_too(write, text):
    assert "The potentiometers" in Page(lab.run(write(text)).folder / "report.html").text


def test_the_page_of_one_score_names_the_misread_files(write):
    deck, machine = mark1.load_deck("left-right", cards=3), mark1.Machine(["left", "right"])
    machine.train(deck.pictures, deck.labels)
    score = machine.score(deck.pictures, ["right", *deck.labels[1:]])
    names = [f"<i>{number}.png" for number in range(6)]
    page = Page(write(report.of_score("A test", machine, deck.pictures, score, names), "page.html"))
    assert {"A test", "6 cards: 83.3% right"} <= set(page.text)
    assert set(names) & set(page.text) == {"<i>0.png"}


@pytest.mark.parametrize("epochs", ["9", "[1, 9]"], ids=["run", "sweep"])
def test_results_show_in_a_notebook_as_a_plot_and_a_table(write, undrawn, epochs):
    results = lab.run(write(f"title = '<i>'\n{BARS}epochs = {epochs}"), jobs=1)
    page = Page(write(results._repr_html_(), "cell.html"))
    assert {"img", "table"} <= set(page.tags)
    assert not {"style", "i"} & set(page.tags)
    assert f"{results.rows[-1]['accuracy']:.1%}" in "".join(page.text)


def test_a_sweep_shows_its_cards_counts_them_and_has_its_plot_for_a_paper(write):
    text = (
        "[machine]\nshift = [0, 3]\n[[stage]]\ntrain = 'left-right'\n[[stage]]\ntest = 'left-right'"
    )
    folder = lab.run(write(text), jobs=1).folder
    page = Page(folder / "report.html")
    assert "test: Answers right, on 100 test cards" in page.text
    assert "test on left-right, framing fixed, shift 3" in page.text
    cards = [value for name, value in page.attributes if value and "image/png" in value]
    first = Image.open(BytesIO(b64decode(cards[0].partition(",")[2]))).convert("L")
    assert len(cards) == 4 * 12
    assert np.array_equal(np.asarray(first) > 127, mark1.load_deck("left-right").pictures[0])
    assert (folder / "plot.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in (folder / "plot.svg").read_text("utf-8")
