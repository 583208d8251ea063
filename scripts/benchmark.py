"""Time mark1 against scikit-learn and mlpack, on the same work in the same run.

    env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE python scripts/benchmark.py DIGITS

DIGITS is MNIST's train-images-idx3-ubyte.gz, or any other deck. Needs the `benchmark` extra.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import mlpack
import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import Perceptron
from threadpoolctl import threadpool_info

import mark1

PASSES = 10
TEXTBOOK = {"response": "independent", "step": 1, "travel": 1000, "margin": 0}

# What `mark1 train letters:AEOX` does, except that it is handed its retinas and wiring ready-made.
PEER_SCRIPT = """
import sys
import numpy as np
from sklearn.linear_model import Perceptron
d = np.load(sys.argv[1])
train, test = ((d[k].astype("f4") @ d["wiring"] >= d["threshold"]).astype("f4") for k in "ab")
peer = Perceptron(fit_intercept=False, tol=None, max_iter=40).fit(train, d["a_labels"])
print(peer.score(train, d["a_labels"]), peer.score(test, d["b_labels"]))
"""


def best_time(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def a_layer(retinas: Any, wiring: Any, threshold: int, sparse: bool = False) -> Any:
    """The peers' A-layer: one float32 matrix product."""
    net = retinas.reshape(-1, 400).astype(np.float32) @ wiring
    if not sparse:
        return np.greater_equal(net, threshold, out=net)
    # Several times as quick as letting scipy find the entries.
    places = np.flatnonzero(net >= threshold)
    rows = np.searchsorted(places, np.arange(len(net) + 1) * net.shape[1]).astype(np.int32)
    columns = (places % net.shape[1]).astype(np.int32)
    return csr_array((np.ones(len(places), np.float32), columns, rows), shape=net.shape)


def compare(deck: mark1.Deck, a_units: int, repeats: int) -> None:
    blank = mark1.Machine(deck.classes, "wide", a_units=a_units, **TEXTBOOK)
    retinas, labels = blank.see(deck.pictures), deck.labels
    numbers = np.unique(labels, return_inverse=True)[1]
    layer = partial(a_layer, retinas, blank.wiring.T.astype("f4"), blank.settings.threshold)

    def train_mark1() -> mark1.Machine:
        machine = blank.copy()
        machine.train(retinas, labels, epochs=PASSES, shuffle=False)
        return machine

    def train_sklearn(sparse: bool, jobs: int) -> Any:
        options = {"fit_intercept": False, "shuffle": False, "tol": None, "max_iter": PASSES}
        return Perceptron(n_jobs=jobs, **options).fit(layer(sparse), labels)

    def train_mlpack() -> Any:
        trained = mlpack.perceptron(training=layer(), labels=numbers, max_iterations=PASSES)
        return trained["output_model"]

    train_mark1().predict(retinas)  # compiles, or loads the cache
    training, predicting = {}, {}
    training["mark1"], machine = best_time(train_mark1, repeats)
    predicting["mark1"], _ = best_time(partial(machine.predict, retinas), repeats)
    for sparse in False, True:
        name = f"scikit-learn {'CSR' if sparse else 'dense'}"
        for jobs in 1, 2:
            work = partial(train_sklearn, sparse, jobs)
            training[f"{name}, {jobs} job(s)"], peer = best_time(work, repeats)
            if not np.array_equal(peer.coef_, machine.weights):
                sys.exit(f"The weights differ from those of {name}.")
        predicting[name], _ = best_time(lambda p=peer, s=sparse: p.predict(layer(s)), repeats)
    # Once only: mlpack's binding holds on to gigabytes after each call.
    training["mlpack"], model = best_time(train_mlpack, 1)
    work = lambda: mlpack.perceptron(input_model=model, test=layer())["predictions"]  # noqa: E731
    predicting["mlpack"], _ = best_time(work, 1)

    print(f"\n{len(deck):,} cards, {a_units:,} A-units; the weights equal scikit-learn's")
    show(f"train, {PASSES} passes", training)
    show("predict", predicting)


def whole_process(repeats: int) -> None:
    train, test = mark1.load_deck("letters:AEOX"), mark1.stimuli.test_deck("letters:AEOX")
    machine = mark1.Machine(train.classes)
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "cards.npz")
        np.savez(
            data,
            a=machine.see(train.pictures).reshape(-1, 400),
            b=machine.see(test.pictures).reshape(-1, 400),
            a_labels=train.labels,
            b_labels=test.labels,
            wiring=machine.wiring.T.astype("f4"),
            threshold=machine.settings.threshold,
        )
        commands = {
            "mark1": [sys.executable, "-m", "mark1", "train", "letters:AEOX"],
            "scikit-learn script": [sys.executable, "-c", PEER_SCRIPT, data],
        }
        run = partial(subprocess.run, check=True, capture_output=True)
        times = {name: best_time(partial(run, line), repeats)[0] for name, line in commands.items()}
    print()
    show("mark1 train letters:AEOX, whole process", times)


def show(title: str, times: dict[str, float]) -> None:
    fastest_peer = min(seconds for name, seconds in times.items() if name != "mark1")
    print(f"  {title}: {fastest_peer / times['mark1']:.1f}x the fastest peer")
    for name, seconds in times.items():
        print(f"    {name:32}{seconds * 1000:12,.1f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("--a-units", type=int, nargs="+", default=[512, 8192])
    parser.add_argument("--repeats", type=int, default=3, help="the best time of so many counts")
    arguments = parser.parse_args()
    for pool in threadpool_info():
        if pool["user_api"] == "blas":
            print(f"BLAS: {pool['internal_api']} {pool.get('architecture')}, {pool['num_threads']}")
    deck = mark1.load_deck(arguments.data)
    for a_units in arguments.a_units:
        compare(deck, a_units, arguments.repeats)
    whole_process(arguments.repeats + 2)


if __name__ == "__main__":
    main()
