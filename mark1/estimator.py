"""The machine as a scikit-learn classifier. It needs the `sklearn` extra."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scipy.optimize import brentq
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from mark1 import camera
from mark1.errors import Mark1Error, check_names
from mark1.hardware.presets import EPOCHS
from mark1.hardware.retina import Retinas
from mark1.hardware.settings import SIDE, Settings
from mark1.machine.machine import Machine
from mark1.stimuli.bar_chart import BarChart
from mark1.stimuli.readers.flat_rows import are_pictures, ones_are_ink, side_of

FOR_BARS = {"field": SIDE, "shake": 0.0}  # any bar may go with any other, and none may move
FOLDS = 3  # a trial machine learns all but one of these, and is tried on that one
MOST_TRIALS = 1000  # answers to unseen cards that are kept, to tell how often the machine is right
LATEST = 200  # and of those, the ones that outlast the next `partial_fit`
SAMPLE = 300  # training cards that show the scale of a machine's sums


class Mark1Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Learns from pictures or from a table. A setting left at None is the preset's.

    A table's row is a square picture, or else features, each shown as a bar of photocells.
    `show_as` says which: "pictures", "bars", or "auto" to go by the look of the rows.
    After `fit`, `show_as_` is the choice that was made, and `machine_` is the trained machine.

    scikit-learn has no way to give no answer, so a tie goes to the first of the tied classes.
    `machine_` still tells the two apart.
    """

    show_as_: str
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
        backlash: float | None = None,
        asymmetry: float | None = None,
        motor_noise: float | None = None,
        levels: int | None = None,
        meter_noise: float | None = None,
    ) -> None:
        # scikit-learn finds the parameters by reading this signature, so each must be spelled out.
        self.__dict__.update({name: value for name, value in locals().items() if name != "self"})

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Train a new machine."""
        return self._learn(X, y, None, self.epochs, afresh=True)

    def partial_fit(self, X: Any, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Train for one more pass. The first call needs all the `classes`, and scales the bars."""
        afresh = not hasattr(self, "machine_")
        if afresh and classes is None:
            raise Mark1Error("classes must be passed on the first call to partial_fit")
        if not afresh and classes is not None and set(np.unique(classes)) != set(self.classes_):
            raise Mark1Error(f"classes differ from those of the first call, {self.classes_}")
        return self._learn(X, y, classes, 1, afresh)

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Return how well each class agrees with the meters, or for two, the second one's lead."""
        agreement = self._agreement(X)
        return agreement[:, 1] - agreement[:, 0] if len(self.classes_) == 2 else agreement

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the class that agrees best with the meters, for each card."""
        best = self._agreement(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return a softmax of the agreements, as sure as the machine was right on unseen cards."""
        return np.asarray(softmax(self._agreement(X) / self._temperature, axis=1))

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
            self._choose_view(cards, is_table)
        machine = self._new_machine() if afresh else self.machine_
        retinas = self._see(machine, cards, is_table)
        if afresh:
            self._trials = np.empty((0, len(self.classes_))), np.empty(0, bool)
            self._learned = retinas[:0]
            self._try_other_machines(retinas, labels, epochs)
        else:
            unseen = np.flatnonzero(~machine.has_seen(retinas))[:MOST_TRIALS]
            # The machine is still improving, so only its latest answers count.
            self._trials = self._trials[0][-LATEST:], self._trials[1][-LATEST:]
            self._try(machine, self._learned, retinas[unseen], labels[unseen])
        self.n_iter_ = machine.train(retinas, labels, epochs, self.shuffle).epochs
        self.machine_ = machine
        self._learned = np.concatenate([self._learned, retinas[:: 1 + len(retinas) // SAMPLE]])[
            -SAMPLE:
        ]
        self._temperature = _spread(machine, self._learned) / _sharpness(*self._trials)
        return self

    def _choose_view(self, cards: Any, is_table: bool) -> None:
        """Decide between pictures and bars, and learn how to show the cards that way."""
        self.show_as_ = self.show_as
        if self.show_as == "auto":
            heads = list(getattr(self, "feature_names_in_", ()))
            self.show_as_ = "bars" if is_table and not are_pictures(cards, heads) else "pictures"
        if self.show_as_ == "bars":
            self._chart = BarChart(cards)
            return
        self._scaling = _scaling(cards) if is_table else None
        pictures = self._squares(cards) if is_table else cards
        # One picture may not show which tone is the ink, so that is learned from them all.
        is_light = self._scaling is not None or ones_are_ink(pictures)
        self._ink = "light" if is_light else camera.usual_polarity(pictures)

    def _try_other_machines(self, retinas: Retinas, labels: NDArray[Any], epochs: int) -> None:
        """Train machines like this one on some of the cards, and try them on the others.

        A machine soon has its own training cards right, so those cannot tell how sure it may be.
        """
        order = np.random.default_rng(0).permutation(len(labels))[: FOLDS * MOST_TRIALS]
        for held in np.array_split(order, FOLDS):
            rest = order[~np.isin(order, held)]
            if len(rest) and len(self._trials[1]) < MOST_TRIALS / 2:
                machine = self._new_machine()
                machine.train(retinas[rest], labels[rest], epochs)
                self._try(machine, retinas[rest[:SAMPLE]], retinas[held], labels[held])

    def _try(
        self, machine: Machine, learned: Retinas, retinas: Retinas, labels: NDArray[Any]
    ) -> None:
        """Keep a machine's agreements for cards that it has not seen, and whether it was right."""
        agreement = _agreements(machine, retinas) / _spread(machine, learned)
        trials = agreement, self.classes_[agreement.argmax(axis=1)] == labels
        scores, right = map(np.concatenate, zip(self._trials, trials, strict=True))
        self._trials = scores[-MOST_TRIALS:], right[-MOST_TRIALS:]

    def _new_machine(self) -> Machine:
        if len(self.classes_) < 2:
            raise Mark1Error("y holds one class, and a machine needs at least 2 to tell apart")
        given = {name: getattr(self, name, None) for name in Settings.model_fields}
        settings = {name: value for name, value in given.items() if value is not None}
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        usual: dict[str, Any] = {"preset": "wide"} | (FOR_BARS if self.show_as_ == "bars" else {})
        return Machine(self.classes_, seed=int(seed), **usual | settings)

    def _checked(self, X: Any, afresh: bool) -> tuple[Any, bool]:
        """Return the pictures or the rows, and whether they are rows."""
        shown_as = self.show_as if afresh else self.show_as_
        if shown_as != "bars" and (pictures := _pictures(X)) is not None:
            return pictures, False
        rows = validate_data(self, X, reset=afresh, accept_sparse="csr")
        return rows.toarray() if hasattr(rows, "toarray") else rows, True

    def _see(self, machine: Machine, cards: Any, is_table: bool) -> Retinas:
        if self.show_as_ == "bars":
            return self._chart.retinas(cards)
        return machine.see(self._squares(cards) if is_table else cards, self._ink)

    def _squares(self, rows: NDArray[Any]) -> NDArray[Any]:
        """Return each row as a square picture, with the work of any scaler undone."""
        if not (side := side_of(rows.shape[1])):
            raise Mark1Error(f"a row of {rows.shape[1]} values is not a square picture")
        if self._scaling is not None:
            paper, gain = self._scaling
            rows = np.clip((rows - paper) * gain, 0, 1)
        return rows.reshape(-1, side, side)

    def _agreement(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self, "machine_")
        retinas = self._see(self.machine_, *self._checked(X, afresh=False))
        # A card's noise depends on its place in the batch, so noisy cards are read one by one.
        settings = self.machine_.settings
        batches = retinas[:, None] if settings.noise or settings.meter_noise else [retinas]
        return np.vstack([_agreements(self.machine_, batch) for batch in batches])


def _pictures(X: Any) -> Any:
    """Return the pictures in X, or None if it is meant as a table of numbers."""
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


def _scaling(rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """If each pixel was scaled by itself, return its value for paper, and the gain to full ink.

    `StandardScaler` does that. Each column's paper is then its least value, or its greatest.
    """
    low, high = rows.min(axis=0).astype(float), rows.max(axis=0).astype(float)
    shared = max(np.mean(low == low.min()), np.mean(high == high.max()))
    centred = low.min() < 0 and np.mean((low <= 0) & (high >= 0)) > 0.9
    if not centred or shared > 0.5:
        return None
    paper, ink = (low, high) if (rows == low).sum() >= (rows == high).sum() else (high, low)
    return paper, np.divide(1, ink - paper, out=np.zeros_like(low), where=high > low)


def _agreements(machine: Machine, retinas: Retinas) -> NDArray[np.float64]:
    """Return, for each card and class, the sum of the meters that the class's code has on."""
    return np.asarray(machine.read(retinas).sums @ machine.codes.T)


def _spread(machine: Machine, learned: Retinas) -> float:
    """Return how far the classes lie apart on cards that a machine has learned.

    Sums grow with training. Divided by this, those of different machines can be compared.
    """
    return float(_agreements(machine, learned).std(axis=1).mean()) or 1.0


def _sharpness(scores: NDArray[np.float64], right: NDArray[np.bool_]) -> float:
    """Return the factor that makes a softmax of the scores as sure, on average, as it is right."""
    if not len(right):
        return 1.0
    accuracy = (right.sum() + 0.5) / (len(right) + 1)  # a few trials never show that it is certain

    def excess(log_factor: float) -> float:
        return float(softmax(scores * np.exp(log_factor), axis=1).max(axis=1).mean() - accuracy)

    least, most = -5.0, 5.0
    if excess(least) < 0 < excess(most):
        return float(np.exp(brentq(excess, least, most, xtol=0.01)))
    return float(np.exp(least if excess(least) >= 0 else most))
