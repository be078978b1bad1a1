"""How much each signal adds to the log odds that code is needed. benchmarks/reviews/fit.py finds these."""

import math
from collections.abc import Mapping

OF_THE_REST = {
    "bias": -6.69,
    "title_words": 1.81,
    "removed_lines": 1.61,
    "same_function": 1.33,
    "names_around": 0.87,
    "names": 0.59,
    "mentions_edited": 0.54,
    "near": 0.49,
    "crowd": -0.28,
}
"""For a passage of a changed file: that a later fix has to edit it."""
OF_A_FILE = {
    "bias": -6.54,
    "lacks_used": 5.09,
    "at_risk": 2.37,
    "companion": 2.23,
    "lost_names": 1.85,
    "in_title": 1.46,
    "names": 1.34,
    "task_names": 1.3,
    "only_in_task": 1.25,
    "named_apart": 1.13,
    "caller": 0.86,
    "names_around": 0.77,
    "removed_lines": 0.75,
    "used": 0.71,
    "core_size": -0.7,
    "folder": 0.58,
    "nearby_lines": 0.52,
    "task_size": -0.31,
}
"""For an unchanged file: that it should have changed too."""
OF_A_PASSAGE = {
    "bias": -3.54,
    "lost_names": 3.08,
    "removed_lines": 1.41,
    "title_words": 1.05,
    "names_around": 0.93,
    "task_names": 0.88,
    "named_in_task": 0.86,
    "task_words": 0.76,
    "crowd": -0.61,
    "nearby_lines": 0.6,
    "comments": -0.49,
    "opens": -0.36,
    "words": 0.34,
    "names": 0.06,
}
"""For a passage of such a file: that the edit belongs there."""


def chance(weights: Mapping[str, float], signals: Mapping[str, float]) -> float:
    log_odds = weights["bias"] + sum(weight * signals.get(name, 0.0) for name, weight in weights.items())
    # Rounding keeps the order the same on machines whose logarithms differ in the last bit.
    return round(0.5 + math.tanh(log_odds / 2) / 2, 9)
