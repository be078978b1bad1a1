"""The unchanged source files that some evidence ties to a change, and how strong each kind of it is."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from contextbudget._support.terms import words
from contextbudget.packing.change.inquiry import Inquiry
from contextbudget.packing.change.support.companions import Companion
from contextbudget.packing.change.support.echoes import Echoes, echoes
from contextbudget.packing.change.support.edited_text import EditedText, is_compound
from contextbudget.packing.change.support.leads import Lead, Reason, Why
from contextbudget.repo.kinds import Kind
from contextbudget.repo.test_pairing import subject

Signals = dict[str, float]
_RELATIVES = (Why.OVERRIDES, Why.OVERRIDDEN, Why.IMPLEMENTS_TOO, Why.DECLARES)
_AT_RISK = (Why.REFERS_TO_REMOVED, Why.CALLS_RESHAPED, Why.REFERS_TO_RESHAPED)
_ONE_OF_MANY = 0.3


def echoes_of(inquiry: Inquiry, edited: EditedText) -> Echoes:
    texts = set[str]().union(*_sought(edited).values())
    return echoes(inquiry.head.contents(_sources(inquiry)).items(), texts)


def lacking(inquiry: Inquiry, edited: EditedText, echoed: Echoes) -> dict[str, tuple[Reason, ...]]:
    """The unchanged files in which the new lines expect a name that no unchanged source file holds."""
    unheard_of = set(filter(is_compound, edited.names)) - echoed.spread.keys()
    found: dict[str, dict[Reason, None]] = defaultdict(dict)
    for path in inquiry.followed if unheard_of else ():
        for it in inquiry.head.missing(path, inquiry.added[path], unheard_of) if inquiry.added[path] else ():
            found[it.home][Reason(Why.LACKS_USED, (it.name,), it.certain)] = None
    return {path: tuple(found[path]) for path in found.keys() & _sources(inquiry)}


def suspects(
    inquiry: Inquiry,
    edited: EditedText,
    echoed: Echoes,
    companions: Mapping[str, Companion],
    leads: Iterable[Lead],
    lacks: Iterable[str],
) -> dict[str, Signals]:
    sources = _sources(inquiry)
    found: dict[str, Signals] = defaultdict(dict)
    for lead in (lead for lead in leads if lead.path in sources):
        signal = "used" if lead.reasons[0].why in (Why.DEFINES_USED, *_RELATIVES) else "caller"
        strength = lead.chance * (1 if lead.spans else _ONE_OF_MANY)
        found[lead.path][signal] = max(found[lead.path].get(signal, 0.0), strength)
        if lead.reasons[0].why in _AT_RISK:
            found[lead.path]["at_risk"] = 1.0
    for path in filter(sources.__contains__, companions):
        found[path]["companion"] = math.sqrt(companions[path].confidence)
    for path in lacks:
        found[path]["lacks_used"] = 1.0
    sought = _sought(edited)
    for path, held in echoed.by_file.items():
        for signal, texts in sought.items():
            if rarities := [math.sqrt(rarity) for text, rarity in held.items() if text in texts]:
                found[path][signal] = math.log1p(math.fsum(rarities))
    folders = {path.rpartition("/")[0] for path in inquiry.pages}
    # A description that names a file which the change has left alone may promise more than the change holds.
    named_apart = edited.task_words.difference(*map(words, inquiry.pages))
    # A large change echoes in many files by chance alone, so each echo counts for less.
    echoing = {path for path, page in inquiry.pages.items() if page.edit.kind is Kind.SOURCE}
    size = sum(file["core_tokens"] for file in inquiry.core.figures["files"] if file["path"] in echoing)
    for path, signals in found.items():
        own = set(words(subject(path)))
        signals["folder"] = float(path.rpartition("/")[0] in folders)
        signals["in_title"] = len(own & edited.title_words) / max(len(own), 1)
        signals["named_apart"] = len(own & named_apart) / max(len(own), 1)
        signals["task_size"] = math.log1p(len(edited.task_words))
        signals["core_size"] = math.log(max(size, 50) / 1_000)
    return found


def _sources(inquiry: Inquiry) -> dict[str, None]:
    return dict.fromkeys(it for it, kind in inquiry.kinds.items() if kind is Kind.SOURCE and it not in inquiry.pages)


def _sought(edited: EditedText) -> dict[str, Collection[str]]:
    return {
        "removed_lines": edited.removed_lines,
        "nearby_lines": edited.nearby_lines,
        "names": set(filter(is_compound, edited.names)),
        "lost_names": set(filter(is_compound, edited.lost_names)),
        "names_around": set(filter(is_compound, edited.names_around - edited.names)),
        "task_names": set(filter(is_compound, edited.task_names)),
        "only_in_task": set(filter(is_compound, edited.task_names - edited.names)),
    }
