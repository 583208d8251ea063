"""The laboratory: scripted runs, sweeps, and the experiments of 1958-60.

    runfile -> plan -> bench (one machine) -> single -> folder, report
                   '-> workers (many benches) -> sweep -> panels -> charts, folder, report

`run` and `experiment` are `mark1 run` and `mark1 experiment`.
"""

from mark1.lab.catalogue import EXPERIMENTS, experiment
from mark1.lab.runner import Results, run

__all__ = ["EXPERIMENTS", "Results", "experiment", "run"]
