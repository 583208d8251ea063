"""How decks, scores and reports show themselves in a notebook: a heading, a figure and a table."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape

from matplotlib.figure import Figure

from mark1 import plots


def view(
    shown: object, figure: Figure | None, heads: Sequence[str], rows: Iterable[Sequence[object]]
) -> str:
    """Return HTML with the repr of `shown` as a heading, then the figure, then a table.

    The table lies on its side, so that it takes only a few lines however many rows it has.
    """
    title = escape(repr(shown)[1:-1])
    picture = ""
    if figure:
        encoded = b64encode(plots.png(figure)).decode()
        picture = f'<img alt="{title}" src="data:image/png;base64,{encoded}">'
    lines = (
        f"<tr><th>{head}</th>{''.join(f'<td>{escape(str(cell))}</td>' for cell in cells)}</tr>"
        for head, *cells in zip(heads, *rows, strict=True)
    )
    table = f'<div style="overflow-x: auto"><table>{"".join(lines)}</table></div>'
    return f"<p><b>{title}</b></p>{picture}{table}"
