"""The presets, the values that follow from others, and what the 1960 hardware could not do."""

from typing import Any

from mark1 import limits
from mark1.errors import Mark1Error, check_names
from mark1.hardware.settings import CELLS, Settings, validated

EPOCHS = 40  # the exposures per letter reported in 1960

A_UNITS_1960 = 512
R_UNITS_1960 = 8
SOCKETS_1960 = 40  # wires per photocell
NO_SUCH_LIMIT = "The preset 'wide' has no such limit"

PRESETS: dict[str, dict[str, Any]] = {}
PRESETS["mark1"] = {
    "framing": "centre",
    "a_units": A_UNITS_1960,
    "source_sets": "disjoint",
    "response": "independent",
    # The rest is not recorded. These values are assumptions, chosen because they learn well.
    "excitatory": 4,
    "inhibitory": 3,
    "threshold": 2,
    "field": 8,
    "step": 1.0,
    "travel": 32.0,
    "margin": 0.75,
}
PRESETS["wide"] = {
    "framing": "upright",
    "a_units": 8192,
    "source_sets": "shared",
    "response": "winner",
    "excitatory": 4,
    "inhibitory": 3,
    "threshold": 2,
    "field": 6,
    "step": 1.0,
    "travel": 1000.0,
    "margin": 8.0,
}
PRESETS["large"] = PRESETS["wide"] | {
    "framing": "moments",  # a tenth fewer errors than upright, on parts of MNIST's training set
    "a_units": 65536,
    "excitatory": 4,
    "inhibitory": 4,
    "threshold": 3,
    "field": 8,
    "travel": 2000.0,
    "margin": 8.0,
    "shake": 1.0,
}

# What the whole decks of handwriting lay over `wide`: more A-units, of which fewer fire.
FINE_WIRING = {"a_units": 32768, "excitatory": 4, "inhibitory": 4, "threshold": 3, "field": 8}

# Left to itself under alpha and without decay, a machine soon gives one response to everything.
SELF_TAUGHT = {"system": "gamma", "decay": 0.01}


def choose(
    class_count: int, preset: str | None = None, random_wiring: bool = True, **given: Any
) -> Settings:
    """Return a new machine's settings: the preset's, then those implied, then those given."""
    if preset is None:
        preset = "mark1" if class_count <= R_UNITS_1960 else "wide"
    check_names([str(preset)], PRESETS, "preset")
    crowded = preset == "mark1" and class_count > R_UNITS_1960
    values = PRESETS[preset] | {"preset": preset, "code": "binary" if crowded else "one-hot"}
    if given.get("code") == "binary":
        values["response"] = "independent"
    if given.get("procedure") == "spontaneous":
        values |= SELF_TAUGHT
    return checked(class_count, values | given, random_wiring)


def amend(
    settings: Settings, class_count: int, random_wiring: bool = True, **given: Any
) -> Settings:
    """Return changed settings, in which gamma and decay come and go with spontaneous learning."""
    values = settings.model_dump()
    if given.get("procedure", settings.procedure) != settings.procedure:
        if given["procedure"] == "spontaneous":
            values |= SELF_TAUGHT
        elif settings.procedure == "spontaneous" and SELF_TAUGHT.items() <= values.items():
            values |= {name: Settings.model_fields[name].default for name in SELF_TAUGHT}
    return checked(class_count, values | given, random_wiring)


def departures(settings: Settings, class_count: int) -> dict[str, Any]:
    """Return the settings that differ from those of their preset."""
    usual = choose(class_count, settings.preset)
    return {name: value for name, value in settings if value != getattr(usual, name)}


def r_unit_count(settings: Settings, class_count: int) -> int:
    return class_count if settings.code == "one-hot" else (class_count - 1).bit_length()


def checked(class_count: int, values: dict[str, Any], random: bool = True) -> Settings:
    """Return these values as settings, or refuse them if no such machine can be built."""
    s = validated(values)
    r_units = r_unit_count(s, class_count)
    if s.preset == "mark1" and (limit := _beyond_1960(s, r_units)):
        raise Mark1Error(f"{limit}. {NO_SUCH_LIMIT}")
    if random and (conflict := _cannot_be_drawn(s)):
        raise Mark1Error(conflict)
    if s.source_sets == "disjoint" and s.a_units < r_units:
        raise Mark1Error(f"a_units {s.a_units} is too few to give each of {r_units} R-units one")
    if s.a_units * r_units > limits.POTENTIOMETERS:
        raise Mark1Error(
            f"a_units {s.a_units:,} times {r_units} R-units is past the limit of "
            f"{limits.POTENTIOMETERS:,} potentiometers"
        )
    return s


def _beyond_1960(s: Settings, r_units: int) -> str | None:
    if s.a_units > A_UNITS_1960:
        return f"a_units is {s.a_units:,}, but the 1960 machine had {A_UNITS_1960} A-units"
    if s.source_sets == "shared":
        return (
            "source_sets is 'shared', but in the 1960 machine each A-unit had one potentiometer "
            "and so served one R-unit"
        )
    if s.response == "winner":
        return "response is 'winner', but the 1960 machine's R-units switched independently"
    if r_units > R_UNITS_1960:
        return (
            f"code {s.code!r} needs {r_units} R-units for these classes, "
            f"but the 1960 machine had {R_UNITS_1960}"
        )
    return None


def _cannot_be_drawn(s: Settings) -> str | None:
    if s.excitatory + s.inhibitory == 0:
        return "excitatory and inhibitory are both 0: an A-unit needs at least one wire"
    if s.threshold > s.excitatory:
        return f"threshold {s.threshold} is above excitatory {s.excitatory}: no A-unit could fire"
    if s.threshold <= -s.inhibitory:
        return (
            f"threshold {s.threshold} is too low for inhibitory {s.inhibitory}: "
            "every A-unit would always fire"
        )
    wires = s.a_units * (s.excitatory + s.inhibitory)
    if s.preset == "mark1" and wires > CELLS * SOCKETS_1960:
        return (
            f"excitatory and inhibitory come to {wires:,} wires, but the 1960 plugboard took "
            f"{SOCKETS_1960} per photocell, {CELLS * SOCKETS_1960:,} in all. {NO_SUCH_LIMIT}"
        )
    return None
