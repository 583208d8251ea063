"""Whether any setting of the potentiometers would get a deck right, found by linear programming.

Training that fails shows only that a machine did not learn. This shows whether it could.
"""

from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.lab import formulas
from mark1.lab.results import Measures
from mark1.machine.machine import Machine
from mark1.machine.seen import fingerprints

NO_LEAD = 1e-7  # the solver's own tolerance
REMEMBERED = 1_000  # problems; a sweep over the motors' settings meets each one again and again

_leads: dict[bytes, float] = {}


def solve(machine: Machine, retinas: NDArray[np.bool_], targets: NDArray[np.int32]) -> Measures:
    """Measure whether the cards could be learned, and with what travel. Targets are numbers."""
    prints = fingerprints(retinas)
    _, distinct = np.unique(prints + targets.astype(np.uint64), return_index=True)
    distinct.sort()
    retinas, targets = retinas[distinct], targets[distinct]
    lit = retinas.any(axis=(1, 2)).all()  # an unlit card gets no answer
    lead = _best_lead(machine, machine.activations(retinas), targets) if lit else 0.0
    weights = int(np.count_nonzero(~machine.dead_units))
    return {
        "solvable": lead > NO_LEAD,
        "least_travel": round(machine.settings.step / lead, 4) if lead > NO_LEAD else None,
        "cover": formulas.cover(len(targets), weights) if machine.r_units == 1 else None,
    }


def _best_lead(machine: Machine, firing: NDArray[np.bool_], targets: NDArray[np.int32]) -> float:
    """Return the most by which every lamp can be right on every card, with weights from -1 to 1."""
    # Each card asks that some signed totals of the R-units' sums be above zero.
    one = np.eye(machine.r_units)
    if machine.settings.response == "winner":
        asks = np.array([np.delete(one[right] - one, right, axis=0) for right in range(len(one))])
    else:
        asks = one * np.where(machine.codes, 1, -1)[:, None]
    problem = asks, firing, targets, machine.wired
    key = sha256(b"".join(repr(part.shape).encode() + part.tobytes() for part in problem)).digest()
    if (lead := _leads.get(key)) is None:
        if len(_leads) >= REMEMBERED:
            _leads.clear()
        _leads[key] = lead = _linear_program(*problem)
    return lead


def _linear_program(
    asks: NDArray[np.float64],
    firing: NDArray[np.bool_],
    targets: NDArray[np.int32],
    wired: NDArray[np.bool_],
) -> float:
    from scipy import sparse
    from scipy.optimize import linprog

    leads = sparse.vstack(
        [
            sparse.kron(asks[target], sparse.csr_array(firing[targets == target]), "csr")
            for target in np.unique(targets)
        ]
    )[:, wired.ravel()]
    rows, unknowns = leads.shape  # the lead itself is one unknown more
    best = linprog(
        c=[0] * unknowns + [-1],
        A_ub=sparse.hstack([-leads, np.ones((rows, 1))]),
        b_ub=np.zeros(rows),
        bounds=[(-1, 1)] * unknowns + [(0, None)],
        # Each method is up to several times as quick as the other, on its own side of this size.
        method="highs-ipm" if leads.nnz > 5_000 else "highs-ds",
    )
    if not best.success:
        raise Mark1Error(f"solve: the linear program gave no answer: {best.message}")
    return float(-best.fun)
