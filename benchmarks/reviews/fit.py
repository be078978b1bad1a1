"""Reproduce the weights in contextbudget/packing/change/support/weights.py, and those fitted without each repository.

    python benchmarks/reviews/fit.py TASKS --clones DIR --work DIR

Needs numpy and scipy. held_out.py then scores each repository with the weights that did not see it. It can also score
the further held-back edits that this writes to more-changes.jsonl in the work folder.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from stored import change_of, store

from checkouts import Task, add_folders, find_clone, read_tasks  # isort: skip
from more_changes import more_changes  # isort: skip
from contextbudget.gate.change import judge
from contextbudget.gate.request import Request
from contextbudget.packing.change.inquiry import Inquiry
from contextbudget.packing.change.support import weights
from contextbudget.packing.change.support.evidence import Evidence
from contextbudget.packing.change.support.passages import Passage, passages

SETS = ("followups", "changes", "reviews")
PULL = 0.3


class Example(NamedTuple):
    model: str
    task: str
    signals: dict[str, float]
    answer: float


def examples_of(task: Task, folder: Path) -> Iterator[Example]:
    measured = judge(change_of(task, folder), Request()).measurement
    inquiry = Inquiry(measured.core, measured.settings)
    likely = Evidence(inquiry, task["task"]).likely
    # A whole commit has no sites, and shows which files look needed and are not.
    sites = task.get("fixed") or task.get("sites", {})
    total = sum(map(len, sites.values()))

    def answer(path: str, passage: Passage) -> float:
        """A fix that edits many places counts little more than one that edits a line."""
        start, end = passage.span
        return (
            sum(first <= end and first + max(count - 1, 0) >= start for first, count in sites.get(path, ())) / total
        ) ** 0.5

    if "fixed" in task:
        for file in likely.sources:
            for passage in likely.passages_of(file):
                yield Example("OF_THE_REST", task["id"], passage.signals, answer(file.page.path, passage))
    for path, signals in likely.suspects.items():
        yield Example("OF_A_FILE", task["id"], signals, float(path in sites))
    for path, document in inquiry.documents(it for it in sites if it not in inquiry.pages).items():
        for passage in passages(document, likely.edited):
            yield Example("OF_A_PASSAGE", task["id"], passage.signals, answer(path, passage))


def examples_in(tasks: Sequence[Task], clones: Path, work: Path) -> list[Example]:
    """The tasks are those of one repository."""
    folder = store(tasks[0]["repo"], clones, work)
    return [example for task in tasks for example in examples_of(task, folder)]


def fitted(model: str, examples: Sequence[Example]) -> dict[str, float]:
    """Logistic regression on the signals that the model has now."""
    names = list(getattr(weights, model))
    own = [example for example in examples if example.model == model]
    table = np.array([[example.signals.get(name, name == "bias") for name in names] for example in own], dtype=float)
    answers, pull = np.array([example.answer for example in own]), np.array([PULL * (it != "bias") for it in names])

    def loss(trial: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ trial
        value = (np.logaddexp(0, odds) - answers * odds).sum() + pull @ trial**2
        return value, table.T @ (expit(odds) - answers) + 2 * pull * trial

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(names, best, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    add_folders(parser)
    arguments = parser.parse_args()

    clones, work = arguments.clones, arguments.work
    work.mkdir(parents=True, exist_ok=True)
    tasks = [task for name in SETS for task in read_tasks(arguments.tasks / f"{name}.jsonl")]
    by_repo = {repo: [it for it in tasks if it["repo"] == repo] for repo in sorted({it["repo"] for it in tasks})}
    for repo, own in by_repo.items():
        if any("fixed" not in task for task in own):
            own += more_changes(repo, find_clone(clones, repo), own)
    held_back = [task for own in by_repo.values() for task in own if "sites" in task and task not in tasks]
    (work / "more-changes.jsonl").write_text("".join(f"{json.dumps(task)}\n" for task in held_back))
    with ProcessPoolExecutor() as pool:
        found = pool.map(partial(examples_in, clones=clones, work=work), by_repo.values())
        examples = [example for own in found for example in own]
    models, held_out = sorted({example.model for example in examples}), {}
    for repo in ["", *sorted({example.task.partition("@")[0] for example in examples})]:
        others = [example for example in examples if example.task.partition("@")[0] != repo]
        held_out[repo] = {model: fitted(model, others) for model in models}
    (work / "review-weights.json").write_text(json.dumps(held_out))
    print(*(f"{model} = {found}" for model, found in held_out[""].items()), sep="\n")


if __name__ == "__main__":
    main()
