"""Every knob and switch of a machine, as one validated, immutable object."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from mark1 import limits
from mark1.errors import Mark1Error, ReadOnlyError, check_names, validating

SIDE = 20
CELLS = SIDE * SIDE

Preset = Literal["mark1", "wide", "large"]
Framing = Literal["fixed", "centre", "upright", "bold", "moments"]
# Machines of format 1 learned from bolder strokes, so they keep them, under these names.
BOLDER: dict[str, Framing] = {"centre": "bold", "upright": "moments"}
Share = Annotated[float, Field(ge=0, le=1)]

# Changing one of these means patching a new machine. The others leave the positions as they are.
WIRING = ("preset", "seed", "a_units", "excitatory", "inhibitory", "field", "source_sets", "code")


def _about(text: str, default: Any = ..., **bounds: Any) -> Any:
    return Field(default, description=text, **bounds)


class Settings(BaseModel):
    """The names are the same in Python, on the command line, in run files and in saved machines."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    preset: Preset = _about("The values to start from. mark1 also enforces the limits of 1960.")
    seed: int = _about("Fixes the wiring, the order of cards and the faults.", 0, ge=0, lt=2**63)
    framing: Framing = _about("How the camera is aimed at the ink.")

    a_units: int = _about("How many association units there are.", ge=1, le=limits.A_UNITS)
    excitatory: int = _about("The +1 wires of each A-unit.", ge=0, le=100)
    inhibitory: int = _about("The -1 wires of each A-unit.", ge=0, le=100)
    threshold: int = _about("An A-unit fires when its wires sum to at least this.", ge=-100, le=100)
    field: int = _about("Side of the square that an A-unit's wires come from.", ge=1, le=SIDE)

    source_sets: Literal["disjoint", "shared"] = _about("An A-unit serves one R-unit, or all.")
    response: Literal["independent", "winner"] = _about(
        "Each R-unit is on when its sum is above zero, or only the strongest is."
    )
    code: Literal["one-hot", "binary"] = _about("An R-unit for each class, or for each bit.")

    procedure: Literal["correct", "forced", "spontaneous"] = _about(
        "Reinforce on error, always, or with no teacher.", "correct"
    )
    system: Literal["alpha", "gamma"] = _about(
        "Turn only the firing units, or also the idle ones the other way.", "alpha"
    )
    step: float = _about("The most that one motor pulse turns a potentiometer.", ge=1e-3, le=1e6)
    travel: float = _about("The end stops are at plus and minus this.", ge=1e-3, le=1e6)
    margin: float = _about(
        "A right answer is still corrected unless it leads by more than this per firing A-unit.",
        ge=0,
        le=1e6,
    )
    decay: Share = _about("The share of its value that a potentiometer loses per card.", 0.0)

    shake: float = _about(
        "How far the camera wobbles in training, in photocells.", 0.0, ge=0, le=10
    )
    noise: Share = _about("The chance that a photocell reads wrongly at each look.", 0.0)
    dead_cells: Share = _about("The share of photocells that never light.", 0.0)
    dead_units: Share = _about("The share of A-units that never fire.", 0.0)
    stuck_motors: Share = _about("The share of motors that never turn.", 0.0)
    motor_spread: Share = _about("The share of a step by which the slowest motor falls short.", 0.0)
    motor_noise: Share = _about("The most by which a pulse falls short, as a fresh share.", 0.0)
    asymmetry: float = _about(
        "The share by which downward pulses fall short or, below 0, upward ones.", 0.0, ge=-1, le=1
    )
    backlash: float = _about(
        "The width of the gears' slack, which a motor takes up first.", 0.0, ge=0, le=1e6
    )
    levels: int = _about(
        "How many values a wiper gives from stop to stop; 0 for any.", 0, ge=0, le=10**6
    )
    meter_noise: float = _about(
        "The standard deviation of a fresh error in each R-unit's sum.", 0.0, ge=0, le=1e6
    )
    trainer_error: Share = _about("The chance that the trainer names a wrong class.", 0.0)

    def __setattr__(self, name: str, value: Any) -> None:
        raise ReadOnlyError(f"{name} is read-only: {how_to_set(name)}")


def how_to_set(name: str) -> str:
    """Tell a user who assigned to this name what to call instead."""
    if name in WIRING:
        return f"build a new machine, with Machine(classes, {name}=...)"
    if name in Settings.model_fields:
        return f"call machine.change({name}=...)"
    return "machine.change(name=value) changes a setting"


def validated(values: dict[str, Any]) -> Settings:
    """Return settings made from plain values, or raise an error that names the cause."""
    check_names(values, Settings.model_fields, "setting")
    with validating("setting"):
        settings = Settings(**values)
    if settings.response == "winner" and settings.code == "binary":
        raise Mark1Error(
            "response 'winner' lights one R-unit at a time, so it cannot show code 'binary'"
        )
    if settings.levels == 1:
        raise Mark1Error("levels cannot be 1: it should be 2 or more, or 0 for no levels")
    return settings
