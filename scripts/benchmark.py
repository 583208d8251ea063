"""Time mark1 against scikit-learn and mlpack.

    python scripts/benchmark.py MNIST [--native]

MNIST is the folder of its four gzipped IDX files. Needs the `benchmark` extra.
"""

import argparse
import os
import platform
import subprocess
import sys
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
from mark1.plural import counted
from mark1.threads import threads

TRAINING = "train-images-idx3-ubyte.gz"
AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx2,+bmi,+bmi2,+popcnt,+fma",
    "OPENBLAS_CORETYPE": "Haswell",
}
PASSES = 10
SIZES = (512, 30_000), (6_000, 7_000)  # A-units and cards
TEXTBOOK = {"excitatory": 5, "inhibitory": 5, "threshold": 2, "field": 20}
TEXTBOOK |= {"response": "independent", "margin": 0}


def best_time(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def a_layer(retinas: Any, wiring: Any, threshold: int, sparse: bool = False) -> Any:
    """Fire the A-units for the peers, with one float32 matrix product."""
    net = retinas.reshape(-1, 400).astype(np.float32) @ wiring
    if not sparse:
        return np.greater_equal(net, threshold, out=net)
    # Several times as quick as letting scipy find the entries.
    places = np.flatnonzero(net >= threshold)
    rows = np.searchsorted(places, np.arange(len(net) + 1) * net.shape[1]).astype(np.int32)
    columns = (places % net.shape[1]).astype(np.int32)
    return csr_array((np.ones(len(places), np.float32), columns, rows), shape=net.shape)


def against_peers(deck: mark1.Deck, a_units: int, cards: int, repeats: int) -> None:
    blank = mark1.Machine(deck.classes, "wide", a_units=a_units, **TEXTBOOK)
    retinas, labels = blank.see(deck.pictures[:cards]), deck.labels[:cards]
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
    training["mark1"], machine = best_time(train_mark1, 3 * repeats)
    predicting["mark1"], _ = best_time(partial(machine.predict, retinas), 3 * repeats)
    for sparse in False, True:
        name = f"scikit-learn {'CSR' if sparse else 'dense'}"
        for jobs in 1, threads():
            work = partial(train_sklearn, sparse, jobs)
            training[f"{name}, {counted(jobs, 'job')}"], peer = best_time(work, repeats)
            if not np.array_equal(peer.coef_, machine.weights):
                sys.exit(f"The weights differ from those of {name}.")
        predicting[name], _ = best_time(lambda p=peer, s=sparse: p.predict(layer(s)), repeats)
    # Once only: mlpack's binding holds on to gigabytes after each call.
    training["mlpack"], model = best_time(train_mlpack, 1)
    work = lambda: mlpack.perceptron(input_model=model, test=layer())["predictions"]  # noqa: E731
    predicting["mlpack"], _ = best_time(work, 1)

    size = f"{a_units:,} A-units, {cards:,} cards"
    for job, times in (f"Train, {size}", training), (f"Classify, {size}", predicting):
        ours, fastest = times.pop("mark1"), min(times, key=times.__getitem__)
        show(job, ours, fastest, times[fastest])


def show(job: str, ours: float, other: str, theirs: float) -> None:
    times = [f"{t:.3g} s" if t >= 1 else f"{t * 1000:.3g} ms" for t in (ours, theirs)]
    print(f"| {job} | {times[0]} | {times[1]} ({other}) | {theirs / ours:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mnist", type=Path)
    parser.add_argument("--native", action="store_true", help="do not hold both sides to AVX2")
    parser.add_argument("--repeats", type=int, default=3, help="the best time of so many counts")
    arguments = parser.parse_args()

    # The libraries read these as they load. Nothing may hold the peers' matrix product back.
    wanted = {k: v for k, v in os.environ.items() if k not in AVX2 and not k.startswith("OPENBLAS")}
    if not arguments.native and platform.machine().lower() in ("x86_64", "amd64"):
        wanted |= AVX2
    if wanted != dict(os.environ):
        sys.exit(subprocess.run([sys.executable, *sys.argv], env=wanted, check=False).returncode)

    for pool in threadpool_info():
        if pool["user_api"] == "blas":
            print(f"BLAS: {pool.get('architecture')}, {pool['num_threads']} threads")
    print(f"mark1: {os.environ.get('NUMBA_CPU_NAME', 'native')}, {threads()} threads\n")
    print("| Job | mark1 | Against | Ratio |\n|---|---|---|---|")
    deck = mark1.load_deck(arguments.mnist / TRAINING)
    for a_units, cards in SIZES:
        against_peers(deck, a_units, cards, arguments.repeats)


if __name__ == "__main__":
    main()
