"""What is looked up about one change: the files that may be read, their text, and what their names mean."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

from msgspec import structs

from contextbudget._support.background import Background
from contextbudget.code.parsed_file import ParsedFile, Span, parse_files
from contextbudget.code.references import Resolver, dangling, signature_changes
from contextbudget.code.references.answers import Dangling, Referent, SignatureChange, Symbol, Usage, Usages
from contextbudget.config.settings import Settings
from contextbudget.languages.registry import has_references, is_code
from contextbudget.packing.change.core import Core
from contextbudget.packing.change.diff_page import DiffPage
from contextbudget.packing.spans import lines_of
from contextbudget.repo.changes import Change
from contextbudget.repo.classify import Classifier
from contextbudget.repo.edits import Edit, read_deleted
from contextbudget.repo.kinds import REVIEWABLE, Kind
from contextbudget.repo.mainline import Landed, changes_before
from contextbudget.repo.snapshot import Mode, text_of

# Translations are bulky, and repeat the source's strings in every language.
_SHOWN = REVIEWABLE - {Kind.TRANSLATION}
MOST_FOLLOWED = 150
"""The changed files whose references are followed, since their syntax trees all stay in memory."""


class Inquiry:
    """Each answer is worked out when it is first asked for. `whole` is the change that `core` is a later push to."""

    def __init__(self, core: Core, settings: Settings, whole: Change | None = None) -> None:
        self.core, self.settings, self.change = core, settings, core.change
        self.whole = whole or core.change
        self.pages = {file.page.path: file.page for file in core.files}
        self._documents: dict[str, ParsedFile | None] = {path: page.document for path, page in self.pages.items()}

    def of_part(self, is_own: Callable[[str], bool]) -> "Inquiry":
        """About some of the changed files. A part of a very large change gets a resolver of its own."""
        paths = tuple(found for found in self.change.paths if is_own(found.path))
        core = structs.replace(
            self.core,
            change=structs.replace(self.change, paths=paths),
            files=[file for file in self.core.files if is_own(file.page.path)],
            edits=[edit for edit in self.core.edits if is_own(edit.path)],
        )
        part = Inquiry(core, self.settings, self.whole)
        part.classifier, part.kinds, part._differing = self.classifier, self.kinds, self._differing
        part._documents, part.past = self._documents, self.past
        if not self.unfollowed:
            part.head, part.base = self.head, self.base
        return part

    @cached_property
    def followed(self) -> dict[str, DiffPage]:
        """Of too many files, those that remove lines, as they are the ones that break others. Source comes first."""
        pages = [page for page in self.pages.values() if has_references(page.path)]
        if len(pages) > MOST_FOLLOWED:
            pages = [page for page in pages if page.removed]
        pages.sort(key=lambda page: page.edit.kind is not Kind.SOURCE)
        return {page.path: page for page in pages[:MOST_FOLLOWED]}

    @cached_property
    def unfollowed(self) -> int:
        edited, gone = (sum(map(has_references, paths)) for paths in (self.pages, self.gone))
        return edited - len(self.followed) + max(gone - MOST_FOLLOWED, 0)

    @cached_property
    def classifier(self) -> Classifier:
        return Classifier.of_change(self.whole, self.settings.support_scan, {*self.change.head.items, *self.gone})

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """The head's files that the support may show, going by their names."""
        files = (path for path, item in self.change.head.items.items() if item.mode is Mode.FILE)
        named = {path: kind for path in files if (kind := self.classifier.by_name(path)) in _SHOWN}
        return named | {path: page.edit.kind for path, page in self.pages.items()}

    def documents(self, paths: Iterable[str]) -> dict[str, ParsedFile]:
        """Redacted and parsed. A file that may not be shown is left out."""
        paths = list(dict.fromkeys(paths))
        unread = [path for path in paths if path not in self._documents and path in self.kinds]
        texts = {
            path: text_of(path, data)
            for path, data in self.change.head.read(unread, self.settings.support_scan.max_file_size_bytes)
            if isinstance(data, bytes) and data and self.classifier.by_content(path, data) in _SHOWN
        }
        self._documents |= dict.fromkeys(unread)
        self._documents |= {document.path: document for document in parse_files(texts, self.core.cache)}
        return {path: document for path in paths if (document := self._documents.get(path))}

    @cached_property
    def past(self) -> Background[list[Landed]]:
        """The changes that landed before this one. Git reads them on the other core."""
        return Background(lambda: changes_before(self.whole.base))

    @cached_property
    def gone(self) -> list[str]:
        """The paths that were deleted or renamed away."""
        return [found.old_path for found in self.change.paths if found.status in ("deleted", "renamed")]

    @cached_property
    def deleted(self) -> list[ParsedFile]:
        """The deleted files of code that may be spoken of, as they were."""
        texts = read_deleted(self.change, self.settings.support_scan)
        return parse_files({path: text for path, text in texts.items() if is_code(path)}, self.core.cache)

    def _is_code(self, path: str) -> bool:
        return self.classifier.by_name(path) in (Kind.SOURCE, Kind.TEST)

    @cached_property
    def head(self) -> Resolver:
        return Resolver(self.change.head, list(self.kinds))

    @cached_property
    def base(self) -> Resolver:
        return self.head.before(self.change.base, self._differing)

    @cached_property
    def _differing(self) -> list[str]:
        return [*filter(self._is_code, self.gone), *(it.path for it in self.change.paths if it.path in self.kinds)]

    @cached_property
    def added(self) -> dict[str, list[Span]]:
        return {
            path: [(it.new_start, it.new_start + it.new_count - 1) for it in page.edit.hunks if it.new_count]
            for path, page in self.pages.items()
        }

    @cached_property
    def added_lines(self) -> dict[str, set[int]]:
        return {path: lines_of(spans) for path, spans in self.added.items()}

    def is_updated(self, usage: Usage) -> bool:
        return not self.added_lines.get(usage.path, set()).isdisjoint(range(usage.start, usage.end + 1))

    @cached_property
    def meanings(self) -> dict[str, list[Referent]]:
        """What each file's new lines refer to."""
        return {path: self.head.meanings(path, self.added[path]) for path in self.followed if self.added[path]}

    @cached_property
    def signatures(self) -> dict[SignatureChange, Usages]:
        edits = (edit for edit in self.core.edits if edit.status != "added" and edit.path in self.followed)
        lines = {edit.old_path: (edit.path, _removed(edit), self.added[edit.path]) for edit in edits}
        changes = signature_changes(self.base, self.head, lines)
        usages = self.head.usages([change.after for change in changes], effort=3)
        return {change: usages.get(change.after, Usages()) for change in changes}

    @cached_property
    def dangling(self) -> list[Dangling]:
        # A file that was only reformatted has lost no name, but one that code moved out of may have.
        moved_from = dict.fromkeys(move.old_path for move in self.core.moves)
        places = {*self.followed, *list(moved_from)[:MOST_FOLLOWED]}
        removed = {
            edit.old_path: _removed(edit)
            for edit in self.core.edits
            if edit.path in places and edit.path in self.kinds and edit.status != "added" and not edit.withheld
        }
        whole = {path: [(1, 1)] for path in list(filter(self._is_code, self.gone))[:MOST_FOLLOWED]}
        return dangling(self.base, self.head, {path: spans for path, spans in (removed | whole).items() if spans})

    @cached_property
    def edited(self) -> list[Symbol]:
        """The definitions that the hunks touch in files that were there before.

        A class counts by its own line, and so does each of the names that one statement unpacks.
        """
        found = []
        for path, page in self.followed.items():
            if page.edit.status != "added":
                cuts, added = _cuts(page), self.added_lines[path]
                symbols = self.head.definitions(path, [*self.added[path], *cuts])
                sharing = Counter((it.start, it.end) for it in symbols if not it.is_callable)
                for symbol in symbols:
                    is_one_line = symbol.kind in ("class", "module") or sharing[symbol.start, symbol.end] > 1
                    lines = [symbol.line] if is_one_line else range(symbol.start, symbol.end + 1)
                    if not added.isdisjoint(lines) or any(above in lines and below in lines for above, below in cuts):
                        found.append(symbol)
        return found


def _cuts(page: DiffPage) -> list[Span]:
    """The lines on both sides of each hunk that only removes. Those indented deeper than the next were a tail."""
    cuts = []
    for hunk, (first, last) in zip(page.edit.hunks, page.hunk_rows, strict=True):
        if not hunk.new_count:
            following = next((row for row in page.rows[last : last + 3] if row[1:].strip()), " ")
            is_tail = _indent(page.rows[first - 1]) > _indent(following)
            cuts.append((hunk.new_start - 1, hunk.new_start - is_tail))
    return cuts


def _indent(row: str) -> int:
    return len(row[1:]) - len(row[1:].lstrip())


def _removed(edit: Edit) -> list[Span]:
    return [(it.old_start, it.old_start + it.old_count - 1) for it in edit.hunks if it.old_count]
