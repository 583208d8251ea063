"""Where a sweep's points are worked out: on this computer's cores, or on a Dask cluster."""

import os
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from mark1.errors import Mark1Error
from mark1.lab.plan import Design, Inputs, versions
from mark1.lab.results import Measures
from mark1.lab.schema import SaveStage, Stage
from mark1.lab.stages import StageRunner
from mark1.machine.machine import Machine

PATIENCE = 10  # seconds to wait for a scheduler, and again for its first worker


@dataclass(frozen=True)
class Job:
    """Points that begin alike. The stages that neighbours share are performed only once."""

    design: Design
    seed: int
    points: dict[int, tuple[Stage, ...]]  # by number


class PointResult(NamedTuple):
    point: int
    measures: dict[str, Measures]  # by stage name
    saved: dict[str, Machine]
    error: str = ""


Batches = Generator[list[PointResult], None, None]


def work(inputs: Inputs, job: Job) -> list[PointResult]:
    """Work out a job's points. An error becomes the result of the points that it affects."""
    try:
        if versions() != inputs.versions:
            raise Mark1Error(f"a worker has {versions()}, but the sweep needs {inputs.versions}")
        trail = [StageRunner(inputs.build(job.design, job.seed), inputs.data)]
    except Exception as error:
        return _failed(job, error)
    return [_follow(trail, point, stages) for point, stages in job.points.items()]


def _follow(trail: list[StageRunner], point: int, stages: tuple[Stage, ...]) -> PointResult:
    """Take one point through its stages, reusing those that it shares with the point before.

    `trail` holds the runner as it was at the start, and after each stage of that earlier point.
    """
    try:
        for done, stage in enumerate(stages, 1):
            if len(trail) <= done or trail[done].outcomes[-1].stage != stage:
                del trail[done:]
                runner = trail[-1].branch()
                runner.perform(stage)
                trail.append(runner)
    except Exception as error:
        return PointResult(point, {}, {}, _cause(error))
    outcomes = trail[-1].outcomes
    measures = {one.stage.name: one.measures for one in outcomes if one.measures}
    saved = {
        stage.stem: runner.machine
        for stage, runner in zip(stages, trail[1:], strict=True)
        if isinstance(stage, SaveStage)
    }
    return PointResult(point, measures, saved)


def _failed(job: Job, error: BaseException) -> list[PointResult]:
    return [PointResult(point, {}, {}, _cause(error)) for point in job.points]


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, Mark1Error) else f"{type(error).__name__}: {error}"


def on_cores(inputs: Inputs, jobs: list[Job], cores: int | None) -> Batches:
    """Work out the jobs in processes on this computer, and yield each job's results."""
    from joblib import Parallel, delayed, parallel_config
    from joblib.externals.loky import BrokenProcessPool

    def spread(some: list[Job], processes: int) -> Any:
        watch = {"initializer": _end_with, "initargs": (os.getpid(),)}
        with _children_ignore_signals(), parallel_config("loky", **watch):
            parallel = Parallel(processes, return_as="generator_unordered")
            return parallel(delayed(work)(inputs, job) for job in some)

    waiting = {min(job.points): job for job in jobs}
    try:
        for answers in spread(jobs, 1 if len(jobs) < 2 else cores or -1):
            del waiting[answers[0].point]
            yield answers
    except BrokenProcessPool:
        # Most likely memory ran out. Alone, each job has all of it and can harm no other.
        for job in waiting.values():
            try:
                yield from spread([job], 2)
            except BrokenProcessPool:
                yield _failed(job, Mark1Error("its process was killed, perhaps for want of memory"))


def _end_with(parent: int) -> None:
    """Make this worker exit if the sweep's own process is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if sys.platform != "win32":  # there a process keeps its first parent's number
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _children_ignore_signals() -> Iterator[None]:
    """Make processes that start in this block ignore Ctrl-C and hang-ups, so they end quietly."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    from joblib.externals.loky.backend import resource_tracker as loky_tracker

    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    try:
        for tracker in resource_tracker, loky_tracker:  # starting one lifts a block on Ctrl-C
            tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def connect(address: str) -> Iterator[Any]:
    """Connect to the Dask scheduler at `address`, and give its client for the block."""
    try:
        from distributed import Client
    except ImportError:
        raise Mark1Error("--scheduler needs Dask: pip install distributed") from None
    if not address.strip():  # Dask would start a cluster of its own
        raise Mark1Error("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    # Made in two steps so that it can be closed: a half-made client hangs Python's exit.
    client = Client.__new__(Client)
    try:
        try:
            client.__init__(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise Mark1Error(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise Mark1Error(f"the Dask scheduler at {address} has no workers") from None
        yield client
    finally:
        with suppress(TimeoutError):
            client.close(timeout=0.3)


def on_cluster(inputs: Inputs, jobs: list[Job], client: Any) -> Batches:
    """Work out the jobs on a Dask cluster, and yield each job's results."""
    from distributed import as_completed

    # As a task and not scattered data, the inputs outlive the worker that held them.
    shared = client.submit(_itself, inputs, pure=False)
    futures = client.map(work, [shared] * len(jobs), jobs, pure=False)
    waiting = dict(zip(futures, jobs, strict=True))
    for future in as_completed(futures, loop=client.loop):
        try:
            answers = future.result()
        except Exception as error:
            answers = _failed(waiting[future], error)
        future.release()
        yield answers


def _itself(inputs: Inputs) -> Inputs:
    return inputs
