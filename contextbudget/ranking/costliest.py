"""The one measure of a file's cost: its tokens, times how many of 100 recent tasks edit it.

The advice ranks files by it, and a pull request is told when it grows one of the first ten.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache

from contextbudget._support.cache import Cache
from contextbudget.artifact.run import CostlyFile
from contextbudget.repo.diff_records import DiffRecord
from contextbudget.repo.history import SWEEPING
from contextbudget.repo.kinds import Kind
from contextbudget.repo.mainline import Landed, with_current_paths
from contextbudget.repo.snapshot import text_of
from contextbudget.tokens.counter import Tokenizer

CODE = frozenset({Kind.SOURCE, Kind.TEST})
COSTLIEST = 10
HALF_LIFE = 200
"""A task counts half as much as the one this many tasks after it."""
ENOUGH_TASKS = 20
FEWEST_EDITS = 3
SMALLEST_TO_SPLIT = 3_000
_DENSITY = 1.6
"""One source file is taken to have at most this many times as many tokens to the byte as another."""


def past_edits(changes: Iterable[Landed], kinds: Mapping[str, Kind]) -> Iterator[tuple[dict[str, DiffRecord], float]]:
    """The files that each change edited, and its weight. That is 0 unless it is a task: on code, and not sweeping."""
    age = 0
    for change, files in with_current_paths(changes):
        is_task = len(change.files) <= SWEEPING and any(kinds.get(path) in CODE for path in files)
        kept = ((path, file) for path, file in files.items() if path in kinds and file.status not in "AD")
        yield {path: file for path, file in kept if file.old_blob != file.new_blob}, is_task * 0.5 ** (age / HALF_LIFE)
        age += is_task


def by_cost(tokens: Mapping[str, int], rates: Mapping[str, float]) -> list[str]:
    """Costliest first. `rates` says how many of 100 tasks edit each file."""
    return sorted(tokens, key=lambda path: (-tokens[path] * rates.get(path, 0), -tokens[path], path))


def grown_costliest(
    changes: Iterable[Landed],
    large: Iterable[str],
    kinds: Mapping[str, Kind],
    read: Callable[[list[str]], Mapping[str, bytes]],
    tokenizer: Tokenizer,
) -> list[CostlyFile]:
    """Those of some `large` files that are among the ten costliest source files. Costliest first.

    It is quick: only their close rivals' tokens are counted. With too few tasks, as in a shallow clone, no file is
    named. `read` gives the head's bytes of those that are really source.
    """
    tasks = [(files, weight) for files, weight in past_edits(changes, kinds) if weight]
    large = [path for path in large if sum(path in files for files, _ in tasks) >= FEWEST_EDITS]
    if len(tasks) < ENOUGH_TASKS or not large:
        return []
    rates = _rates(tasks)
    contents = read([path for path in rates if kinds[path] is Kind.SOURCE])
    rough = {path: len(data) * rates[path] for path, data in contents.items()}
    text = cache(lambda path: text_of(path, contents[path]))
    found = []
    for path in filter(rough.__contains__, large):
        ahead = sum(cost > rough[path] * _DENSITY for cost in rough.values())
        if ahead < COSTLIEST:
            rivals = [
                other for other, cost in rough.items() if rough[path] / _DENSITY <= cost <= rough[path] * _DENSITY
            ]
            counts = tokenizer.count_cached(list(map(text, rivals)), Cache())
            place = ahead + 1 + by_cost(dict(zip(rivals, counts, strict=True)), rates).index(path)
            found.append(CostlyFile(path=path, place=place, edited_in_100_commits=round(rates[path], 1)))
    return sorted((file for file in found if file["place"] <= COSTLIEST), key=lambda file: file["place"])


def _rates(tasks: Sequence[tuple[Collection[str], float]]) -> dict[str, float]:
    total = sum(weight for _, weight in tasks)
    rates: dict[str, float] = defaultdict(float)
    for files, weight in tasks:
        for path in files:
            rates[path] += 100 * weight / total
    return rates
