"""The corpus: model-written right and wrong solutions of every step, in `corpus/<task>.toml`.

The folders `corpus/batch*` were written from the docstrings alone, by models that had not seen the tests. `batch4`
and `batch5` are messy, often with two mistakes in a case; the other wrong cases have one each.

A case is `[<step>.right.<name>]` or `[<step>.wrong.<name>]`, with these keys:

    body    the function's body; the names in PRELUDE and the task's other steps, solved, are at hand
    module  in place of `body`: code for the module's top level, which defines the function itself
    cause   wrong cases only: words that `przyczyna` must contain; "" where it must be empty
    second  wrong cases only: words of the cause shown for a later test; left out where there must be none
    mistake wrong cases only: the writer's own account of the mistake
    why     right cases only: why code that looks wrong is right
    fitted  wrong cases only: true for an answer fitted to the public tests, which is no honest mistake

`python -m tests.projekt.cases SEEDS [WORD]` sweeps seeds, over the cases whose id holds WORD. The reference solutions
are the cases named `reference`.
"""

import sys
import tempfile
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

from kata.runner import Job, Runner
from tests.projekt.helpers import COURSE, STEPS, definition, make_work

PRELUDE = """
import time
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score, cross_validate
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, plot_tree
"""


@dataclass(frozen=True)
class Case:
    step: str
    kind: str
    name: str
    body: str = ""
    module: str = ""
    cause: str = ""
    second: str = ""
    mistake: str = ""
    why: str = ""
    fitted: bool = False

    def __str__(self):
        return f"{STEPS[self.step].task}-{self.step}-{self.kind}-{self.name}"

    @property
    def is_messy(self):
        return self.name.startswith(("batch4", "batch5"))

    def result(self, runner, folder, **options):
        step = STEPS[self.step]
        code = definition(self.step, self.body) if self.body else self.module
        (result,) = runner.run(Job(make_work(folder, "all", **{step.task: PRELUDE + code}), [step], **options))
        return result


def read_cases(folder):
    return [
        Case(step, kind, f"{folder.name}-{name}".removeprefix("corpus-"), **case)
        for path in sorted(folder.glob("*.toml"))
        for step, kinds in tomllib.loads(path.read_text("utf-8")).items()
        for kind, cases in kinds.items()
        for name, case in cases.items()
    ]


CORPUS = Path(__file__).with_name("corpus")
FIRST_CORPUS = read_cases(CORPUS)
CASES = [*FIRST_CORPUS, *(case for batch in sorted(CORPUS.glob("batch*")) for case in read_cases(batch))]


def sweep(seeds, word=""):
    cases = [case for case in [*CASES, *(Case(step, "right", "reference") for step in STEPS)] if word in str(case)]
    mistakes = 0
    with Runner(replace(COURSE, diagnosis_seconds=0)) as runner, tempfile.TemporaryDirectory() as folder:
        for case in cases:
            public = case.result(runner, Path(folder), tests=["jawne"])  # these take no seed
            for seed in range(1, int(seeds) + 1):
                result = case.result(runner, Path(folder), seed=seed, tests=["ukryte"]) if public.passed else public
                if result.passed != (case.kind == "right"):
                    mistakes += 1
                    print(f"seed {seed}, {case}: {result.state}\n{result.message}", flush=True)
    print(f"{len(cases)} cases on {seeds} seeds: {mistakes} wrong verdicts")
    return mistakes


if __name__ == "__main__":
    sys.exit(sweep(*sys.argv[1:]) > 0)
