"""The exhibit has two layouts. They are drawn smaller than the panel's, so all comes out larger."""

from functools import cache

from mark1.panel.layout import CENTRE, GAP, LARGE_TEXT, Box, Layout

RESPONSES = 404  # the width of their plate


class ExhibitLayout(Layout):
    @property
    def pad(self) -> Box:
        """The pad's place. It has the camera's plate to itself."""
        return self.plates["camera"].trim(16, 42, 16, 16).square()

    @property
    def photocells(self) -> Box:
        return self.plates["retina"].trim(20, 44, 20, 18).square()


@cache
def landscape() -> Layout:
    whole, plates = Box.around(CENTRE, 1440, 810), {}
    plates["title"], body = whole.inset(8).column(76, 0, gap=GAP)
    left, plates["about"] = body.row(410, 0, gap=GAP)
    plates["camera"], plates["retina"] = left.column(436, 0, gap=GAP)
    return _with_machine(whole, plates, 106, 124)


@cache
def upright() -> Layout:
    whole, plates = Box.around(CENTRE, 810, 1440), {}
    plates["title"], top, plates["about"] = whole.inset(8).column(146, 440, 0, gap=GAP)
    plates["camera"], plates["retina"] = top.row(414, 0, gap=GAP)
    return _with_machine(whole, plates, 140, 140)


def _with_machine(whole: Box, plates: dict[str, Box], readout: float, keys: float) -> Layout:
    """Divide the place of the ABOUT card among the plates that it covers when it is open."""
    top, plates["explanation"] = plates["about"].column(0, readout + GAP + keys, gap=GAP)
    plates["bay"], plates["responses"] = top.row(0, RESPONSES, gap=GAP)
    plates["readout"], plates["keys"] = plates["explanation"].column(readout, keys, gap=GAP)
    return ExhibitLayout(whole, plates, LARGE_TEXT)
