"""Nothing in a run file steers the terminal or breaks a picture."""

import base64
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

ODD = r"\u001b[2J\u009b\uffff"
RUN = f"""
title = "a{ODD}"
about = "{ODD} <https://example.org/%1B[2J%C2%9B>"
[[stage]]
name = "b{ODD}"
train = "bars"
at_most = {{ accuracy = 0 }}
[[stage]]
train = "bars"
"""
SWEEP = f"""{RUN}
[variant."c{ODD}"]
[variant.plain]
[[plot]]
title = "d{ODD}"
x_label = "e{ODD}"
"""


@pytest.mark.parametrize("text", [RUN, SWEEP], ids=["run", "sweep"])
def test_escape_codes_are_shown_and_not_obeyed(command, write, text):
    status, out, err = command("run", write(text), "--jobs", 1)
    assert status == 1
    assert r"b\x1b[2J" in out
    page = Path("job-results/report.html").read_text(encoding="utf-8")
    assert not re.search("[\x1b\x9b]", out + err + page)
    pictures = re.findall(r"svg\+xml;base64,([^\"]+)", page)
    assert pictures
    for picture in pictures:
        ElementTree.fromstring(base64.b64decode(picture))
