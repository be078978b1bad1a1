"""Where a new file may have had to be listed: in the file that imports nearly all of its neighbours."""

import posixpath
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Set
from itertools import islice

from contextbudget.code.outline import Import
from contextbudget.code.parsed_file import ParsedFile
from contextbudget.code.paths import by_nearness, module_name
from contextbudget.packing.change.inquiry import Inquiry
from contextbudget.packing.change.support.leads import Lead, Reason, Why
from contextbudget.repo.kinds import Kind

_WORD = re.compile(r"[\w-]+")
_NEW_FILES = 5
_NEIGHBOURS_EACH_WAY = 4
_FEWEST_NEIGHBOURS = 3
_NEARLY_ALL = 3 / 4
_CANDIDATES = 2
_AROUND = 3


def registries(inquiry: Inquiry) -> Iterator[Lead]:
    for path in islice(_unmentioned(inquiry), _NEW_FILES):
        if lead := _registry_of(inquiry, path):
            yield lead


def _unmentioned(inquiry: Inquiry) -> Iterator[str]:
    """The new source files that no other changed source file names."""
    sources = {path: page for path, page in inquiry.followed.items() if page.edit.kind is Kind.SOURCE}
    for path, page in sources.items():
        others = (other.document.text for other in sources.values() if other is not page)
        if page.edit.status == "added" and not any(module_name(path) in text for text in others):
            yield path


def _registry_of(inquiry: Inquiry, path: str) -> Lead | None:
    if (program := inquiry.head.program(path)) is None:
        return None
    folder, name = posixpath.dirname(path), module_name(path)
    old = (it for it in program.corpus.folders[folder] if inquiry.kinds[it] is Kind.SOURCE and it not in inquiry.pages)
    names = sorted(set(map(module_name, old)) - {posixpath.basename(folder)})
    at = bisect(names, name)
    neighbours = names[max(at - _NEIGHBOURS_EACH_WAY, 0) : at + _NEIGHBOURS_EACH_WAY]
    enough = max(_NEARLY_ALL * len(neighbours), _FEWEST_NEIGHBOURS)
    spelt = Counter(holder for neighbour in neighbours for holder in program.corpus.holding(neighbour))
    likely = [it for it in by_nearness(spelt, path) if spelt[it] >= enough and inquiry.kinds[it] is Kind.SOURCE]
    for document in inquiry.documents(sorted(likely, key=lambda it: -spelt[it])[:_CANDIDATES]).values():
        listed = _imports_from(folder, document, {*neighbours, name})
        if name in listed:
            break
        if len(listed) >= enough:
            # Such lists are mostly in alphabetical order, so this is where the new file would stand.
            before = listed[max((it for it in listed if it < name), default=min(listed))]
            span = (before.start - _AROUND, before.end + _AROUND)
            return Lead(document.path, (span,), (before.start, before.start), (Reason(Why.LISTS_NEIGHBOURS, (path,)),))
    return None


def _imports_from(folder: str, document: ParsedFile, names: Set[str]) -> dict[str, Import]:
    """Other folders have files of the same names, so an import from outside has to name this one."""
    is_inside = folder in (posixpath.dirname(document.path), posixpath.splitext(document.path)[0])
    found: dict[str, Import] = {}
    for statement in reversed(document.outline.imports):
        words = {*_WORD.findall(statement.module), *statement.names}
        if is_inside or posixpath.basename(folder) in words:
            found |= dict.fromkeys(names & words, statement)
    return found
