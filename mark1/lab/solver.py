"""Whether any setting of the potentiometers would get a deck right, found by linear programming.

Training that fails shows only that a machine did not learn. This shows whether it could.
"""

from itertools import count

import numpy as np
from numpy.typing import NDArray

from mark1.errors import Mark1Error
from mark1.hardware.settings import CELLS
from mark1.lab import formulas
from mark1.lab.results import Measures
from mark1.machine.machine import Machine

NO_LEAD = 1e-7  # the solver's own tolerance


def solve(machine: Machine, retinas: NDArray[np.bool_], targets: NDArray[np.int32]) -> Measures:
    """`targets` are class numbers."""
    packed = np.packbits(retinas.reshape(len(targets), -1), axis=1).view(f"V{CELLS // 8}").ravel()
    distinct = [*dict(zip(zip(packed.tolist(), targets.tolist(), strict=True), count())).values()]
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
    """With potentiometers from -1 to 1, the most by which every lamp can be right on every card."""
    from scipy import sparse
    from scipy.optimize import linprog

    # Each card asks that some signed totals of the R-units' sums be above zero.
    one = np.eye(machine.r_units)
    if machine.settings.response == "winner":
        asks = [np.delete(one[right] - one, right, axis=0) for right in range(len(one))]
    else:
        asks = [one * np.where(code, 1, -1) for code in machine.codes]
    leads = sparse.vstack(
        [
            sparse.kron(asks[target], sparse.csr_array(firing[targets == target]), "csr")
            for target in np.unique(targets)
        ]
    )[:, machine.potentiometers.wired.ravel()]
    rows, unknowns = leads.shape  # the lead itself is one unknown more
    best = linprog(
        c=[0] * unknowns + [-1],
        A_ub=sparse.hstack([-leads, np.ones((rows, 1))]),
        b_ub=np.zeros(rows),
        bounds=[(-1, 1)] * unknowns + [(0, None)],
        method="highs-ipm",  # several times quicker than the simplex method on large decks
    )
    if not best.success:
        raise Mark1Error(f"solve: the linear program gave no answer: {best.message}")
    return float(-best.fun)
