"""The machine as a scikit-learn classifier. Needs the `sklearn` extra."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from mark1 import camera
from mark1.errors import Mark1Error, check_names
from mark1.hardware.presets import EPOCHS
from mark1.hardware.settings import SIDE, Settings
from mark1.machine.machine import Machine
from mark1.stimuli.bar_chart import BarChart
from mark1.stimuli.readers.flat_rows import side_of

FOR_BARS = {"field": SIDE, "shake": 0.0}  # any bar may go with any other, and none may move
SMALLEST = 6  # pixels a side: a shorter row is taken for features
SMOOTH = 0.92  # the most that neighbouring pixels differ, as a share of those half a row apart
LOG_ODDS = 6.0  # that `predict_proba` gives to the usual lead of a training card


class Mark1Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes pictures or a table. A setting left at None is the preset's.

    A table's row is a square picture, or else features, each shown as a bar of photocells.
    `show_as` says which: "pictures", "bars", or "auto" to go by the look of the rows.

    scikit-learn has no way to give no answer, so a tie goes to the first of the tied classes.
    The fitted `machine_` still tells the two apart.
    """

    machine_: Machine

    def __init__(
        self,
        preset: str | None = "wide",
        *,
        random_state: Any = 0,
        show_as: str = "auto",
        epochs: int = EPOCHS,
        shuffle: bool = True,
        framing: str | None = None,
        a_units: int | None = None,
        excitatory: int | None = None,
        inhibitory: int | None = None,
        threshold: int | None = None,
        field: int | None = None,
        source_sets: str | None = None,
        response: str | None = None,
        code: str | None = None,
        procedure: str | None = None,
        system: str | None = None,
        step: float | None = None,
        travel: float | None = None,
        margin: float | None = None,
        decay: float | None = None,
        shake: float | None = None,
        noise: float | None = None,
        dead_cells: float | None = None,
        dead_units: float | None = None,
        stuck_motors: float | None = None,
        motor_spread: float | None = None,
        trainer_error: float | None = None,
    ) -> None:
        # scikit-learn finds the parameters by reading this signature, so each must be spelled out.
        self.__dict__.update({name: value for name, value in locals().items() if name != "self"})

    def fit(self, X: Any, y: ArrayLike) -> Self:
        return self._learn(X, y, None, self.epochs, afresh=True)

    def partial_fit(self, X: Any, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """One more pass. The first call needs all the `classes`, and its rows scale the bars."""
        afresh = not hasattr(self, "machine_")
        if afresh and classes is None:
            raise Mark1Error("classes must be passed on the first call to partial_fit")
        if not afresh and classes is not None and set(np.unique(classes)) != set(self.classes_):
            raise Mark1Error(f"classes differ from those of the first call, {self.classes_}")
        return self._learn(X, y, classes, 1, afresh)

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """How well each class's code agrees with the meters; for two classes, the second's lead."""
        agreement = self._agreement(X)
        return agreement[:, 1] - agreement[:, 0] if len(self.classes_) == 2 else agreement

    def predict(self, X: Any) -> NDArray[Any]:
        best = self._agreement(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The softmax of the agreements, on a scale that the training cards set."""
        return np.asarray(softmax(self._agreement(X) / self._scale, axis=1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.three_d_array = True
        return tags

    def _learn(self, X: Any, y: Any, classes: Any, epochs: int, afresh: bool) -> Self:
        check_names([self.show_as], ["auto", "pictures", "bars"], "show_as")
        for name in ("machine_", "n_features_in_", "feature_names_in_") if afresh else ():
            self.__dict__.pop(name, None)
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        cards, is_table = self._checked(X, afresh)
        check_consistent_length(cards, labels)
        if afresh:
            self.classes_ = np.unique(labels if classes is None else classes)
            self._chart = BarChart(cards) if is_table and self._wants_bars(cards) else None
            if not self._chart:  # one picture may not show which tone is the ink, so it is learned
                self._ink = camera.usual_polarity(_squares(cards) if is_table else cards)
        machine = self._new_machine() if afresh else self.machine_
        retinas = self._see(machine, cards, is_table)
        self.n_iter_ = machine.train(retinas, labels, epochs, self.shuffle).epochs
        self.machine_, self._scale = machine, _usual_lead(machine, retinas) / LOG_ODDS
        return self

    def _new_machine(self) -> Machine:
        if len(self.classes_) < 2:
            raise Mark1Error("y holds one class, and a machine needs at least 2 to tell apart")
        given = {name: getattr(self, name, None) for name in Settings.model_fields}
        settings = {name: value for name, value in given.items() if value is not None}
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        usual: dict[str, Any] = {"preset": "wide"} | (FOR_BARS if self._chart else {})
        return Machine(self.classes_, seed=int(seed), **usual | settings)

    def _checked(self, X: Any, afresh: bool) -> tuple[Any, bool]:
        """The pictures or the rows, and whether they are rows."""
        only_rows = self.show_as == "bars" if afresh else self._chart
        if not only_rows and (pictures := _pictures(X)) is not None:
            return pictures, False
        rows = validate_data(self, X, reset=afresh, accept_sparse="csr")
        return rows.toarray() if hasattr(rows, "toarray") else rows, True

    def _wants_bars(self, rows: NDArray[Any]) -> bool:
        return not _look_like_pictures(rows) if self.show_as == "auto" else self.show_as == "bars"

    def _see(self, machine: Machine, cards: Any, is_table: bool) -> NDArray[np.bool_]:
        if self._chart:
            return self._chart.retinas(cards)
        return machine.see(_squares(cards) if is_table else cards, self._ink)

    def _agreement(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self, "machine_")
        retinas = self._see(self.machine_, *self._checked(X, afresh=False))
        # A card's noise depends on its place in the batch, so noisy cards are read one by one.
        batches = retinas[:, None] if self.machine_.settings.noise else [retinas]
        sums = np.vstack([self.machine_.read(batch).sums for batch in batches])
        return np.asarray(sums @ self.machine_.codes.T)


def _pictures(X: Any) -> Any:
    """The pictures in X, or None if it is meant as a table of numbers."""
    kinds = str, bytes, os.PathLike, Image.Image
    if isinstance(X, kinds):
        return [X]
    if hasattr(X, "toarray"):
        return None
    if not isinstance(X, list | tuple):
        X = X if getattr(X, "ndim", 0) > 2 else np.asarray(X)
        if X.ndim != 1:
            return X if X.ndim > 2 else None
    return list(X) if len(X) and (isinstance(X[0], kinds) or np.ndim(X[0]) > 1) else None


def _squares(rows: NDArray[Any]) -> NDArray[Any]:
    if not (side := side_of(rows.shape[1])):
        raise Mark1Error(f"a row of {rows.shape[1]} values is not a square picture")
    return rows.reshape(-1, side, side)


def _look_like_pictures(rows: NDArray[Any]) -> bool:
    """Whether each row is a square in which pixels are like those beside and below them."""
    side = side_of(rows.shape[1])
    if not SMALLEST <= side <= SIDE:  # too many features for bars can only be pictures
        return side > SIDE
    if np.allclose(rows.mean(axis=0), 0, atol=1e-5):  # a scaler has left no even paper
        return False
    some = rows[:: 1 + len(rows) // 500].astype(float)
    beside, below, apart = (np.abs(some[:, n:] - some[:, :-n]).mean() for n in (1, side, side // 2))
    return bool(max(beside, below) < SMOOTH * apart)


def _usual_lead(machine: Machine, retinas: NDArray[np.bool_]) -> float:
    agreement = machine.read(retinas[:: 1 + len(retinas) // 2000]).sums @ machine.codes.T
    runner_up, best = np.sort(agreement)[:, -2:].T
    return float(np.mean(best - runner_up)) or 1.0
