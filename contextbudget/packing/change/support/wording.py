"""Reasons as words. The file that is shown is the subject of each."""

from collections.abc import Iterable

from contextbudget._support.wording import shorten, some_of
from contextbudget.packing.change.support.leads import Reason, Why
from contextbudget.redaction.secrets import redact

_SUBJECTS_NAMED = 4
_NAMES_CITED = 3
_LONGEST_SUBJECT = 120
_WORDS = {
    Why.REFERS_TO_REMOVED: "still refers to {}, which the change removes",
    Why.CALLS_RESHAPED: "calls {}, whose signature changed",
    Why.REFERS_TO_RESHAPED: "refers to {}, whose signature changed",
    Why.LACKS_USED: "lacks {}, which the change expects to find there",
    Why.LISTS_NEIGHBOURS: "imports files beside the new {}, but not that one",
    Why.DEFINES_USED: "defines {}, which the change uses",
    Why.CALLS_EDITED: "calls {}, which the change edits",
    Why.REFERS_TO_EDITED: "refers to {}, which the change edits",
    Why.OVERRIDES: "overrides or implements {}, which the change edits",
    Why.OVERRIDDEN: "declares what {} overrides or implements",
    Why.IMPLEMENTS_TOO: "implements the same method as {}",
    Why.DECLARES: "also declares {}, which the change edits",
    Why.HAS_REMOVED_LINES: "still has lines that the change removes from {}",
    Why.HAS_NEARBY_LINES: "repeats lines that are in or beside an edit to {}",
    Why.NAMED_AS_TEST: "is named as a test of {}",
    Why.CHANGES_WITH: "has often changed with {}",
    Why.SHARES_NAMES: "mentions {}, as the changed lines do",
    Why.SHARES_NAMES_AROUND: "mentions {}, as the code around the edits does",
    Why.SHARES_STATE: "has code that shares names with the edited code",
    Why.NAMED_IN_TASK: "mentions {}, as the description does",
    Why.NAMED_IN_TITLE: "has a name whose words are in the title",
    Why.SAME_FUNCTION: "has more of an edited function",
    Why.NEAR_THE_EDIT: "has more code near the edits",
    Why.SMALL_FILE: "is small enough to show whole",
}
_MENTIONS = (Why.SHARES_NAMES, Why.SHARES_NAMES_AROUND, Why.NAMED_IN_TASK)
_FAINT = (Why.SHARES_NAMES_AROUND, Why.SHARES_STATE, Why.NAMED_IN_TASK, Why.NEAR_THE_EDIT)


def worded(reasons: Iterable[Reason]) -> list[str]:
    """A phrase for each kind of reason. No name is given a weaker reason as well, and faint reasons give way."""
    subjects: dict[tuple[Why, bool], dict[str, None]] = {}
    for reason in sorted(reasons, key=lambda reason: (reason.why.value, not reason.certain)):
        sure = {} if reason.certain else subjects.get((reason.why, True), {})
        if not reason.subjects or any(subject not in sure for subject in reason.subjects):
            subjects.setdefault((reason.why, reason.certain), {}).update(dict.fromkeys(reason.subjects))
    if any(why in (Why.SHARES_NAMES, Why.SMALL_FILE) for why, _ in subjects):
        subjects = {key: names for key, names in subjects.items() if key[0] not in _FAINT}
    said = {
        part for (why, _), names in subjects.items() if why not in _MENTIONS for it in names for part in it.split(".")
    }
    for key in subjects.keys() & {(why, True) for why in _MENTIONS}:
        subjects[key] = dict.fromkeys([name for name in subjects[key] if name not in said][:_NAMES_CITED])
        if not subjects[key]:
            del subjects[key]
    return [
        "possibly " * (not certain) + _WORDS[why].format(named(names)) for (why, certain), names in subjects.items()
    ]


def named(subjects: Iterable[str]) -> str:
    """Names come from the files as they are stored, so they too are redacted."""
    return redact(some_of([shorten(subject, _LONGEST_SUBJECT) for subject in subjects], _SUBJECTS_NAMED))[0]
