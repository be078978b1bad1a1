"""A snapshot's text files: those that people write, and the bulk that nobody should read."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256

from msgspec import Struct
from msgspec.structs import replace

from contextbudget._support import worker
from contextbudget._support.cache import Cache
from contextbudget._support.progress import track
from contextbudget.config.tables import Scan
from contextbudget.languages.registry import extension, is_code
from contextbudget.ranking.costliest import CODE
from contextbudget.repo.classify import Classifier
from contextbudget.repo.kinds import REVIEWABLE, Kind, is_binary
from contextbudget.repo.snapshot import Mode, Snapshot, text_of
from contextbudget.tokens.counter import Tokenizer

_NEVER_READ = frozenset({Kind.BINARY, Kind.SECRET, Kind.PRIVATE, Kind.IGNORED})
_WRITTEN = REVIEWABLE - {Kind.TRANSLATION}
# Looser than the gate's test: here a doubt only withholds advice.
_SAYS_GENERATED = re.compile(
    r"(?:file|code|module) (?:is|was|has been) (?:auto\w*[- ]?)?generated"
    r"|^\W*(?:auto\w*[- ]?)?generated (?:by|from|with) ",
    re.IGNORECASE | re.MULTILINE,
)
_HEADER_CHARACTERS = 500
_BATCH_BYTES = 4_000_000
_WORTH_SHARING = 15_000
"""Files. Sharing them takes a second vocabulary, of about 90 MB, and with fewer it saves under a second or so."""
_SETTINGS = frozenset("json jsonc json5 yaml yml toml xml ini cfg conf properties plist txt in".split())  # noqa: SIM905
_A_LANGUAGE = 0.2
"""Files with an extension that we do not know are source if they are this much of it."""


class ListedFile(Struct, frozen=True, gc=False):
    path: str
    kind: Kind
    size: int
    """In bytes."""
    tokens: int = 0
    """Bulk is not counted."""

    @property
    def is_oversized_code(self) -> bool:
        """Code past the config's size limit is not read, but people still write it."""
        return self.kind is Kind.FIXTURE and is_code(self.path)


class Inventory:
    """Of all but a few files only the size matters, so a text is read again when it is asked for."""

    def __init__(self, snapshot: Snapshot, files: Sequence[ListedFile]) -> None:
        self._snapshot = snapshot
        self.written = {file.path: file for file in files if file.kind in _WRITTEN}
        self.bulk = [file for file in files if file.kind not in _WRITTEN]
        self.kinds = {path: file.kind for path, file in self.written.items()}
        self.tokens = {path: file.tokens for path, file in self.written.items()}
        self._texts: dict[str, str] = {}

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Of those that people write."""
        known = [path for path in paths if path in self.written]
        self._texts |= self._snapshot.texts(path for path in known if path not in self._texts)
        return {path: self._texts.get(path, "") for path in known}

    def text(self, path: str) -> str:
        return self.texts([path]).get(path, "")

    def before(self, base: Snapshot, changed: Collection[str], scan: Scan, tokenizer: Tokenizer) -> "Inventory":
        """An earlier state, for which only the changed files are read. What is private today was private then."""
        paths = [path for path in sorted(changed) if path in base.items]
        found = filter(None, _survey(paths, base, scan, tokenizer, [self._snapshot]))
        old = [replace(it, kind=self.kinds.get(it.path, it.kind)) for it in found if it.kind in _WRITTEN]
        earlier = Inventory(base, [*(file for path, file in self.written.items() if path not in changed), *old])
        earlier._texts = {path: text for path, text in self._texts.items() if path not in changed}
        return earlier


def take_inventory(snapshot: Snapshot, scan: Scan, tokenizer: Tokenizer) -> Inventory:
    paths = list(snapshot.items)
    if len(paths) < _WORTH_SHARING:
        found = _survey(paths, snapshot, scan, tokenizer)
    else:
        found = worker.share(_survey, paths, snapshot, scan, tokenizer)
    return Inventory(snapshot, _with_unknown_languages([file for file in found if file]))


def _with_unknown_languages(files: list[ListedFile]) -> list[ListedFile]:
    """Taken for settings, a whole project's code would cost nothing."""
    visible = (file for file in files if file.kind is Kind.CONFIG and "/." not in f"/{file.path}")
    unknown = {file: extension(file.path) for file in visible if not is_code(file.path)}
    sizes: Counter[str] = Counter()
    for file, ending in unknown.items():
        sizes[ending] += file.size
    source = sum(file.size for file in files if file.kind is Kind.SOURCE)
    languages = {ending for ending, size in sizes.items() if size > _A_LANGUAGE * (size + source)} - _SETTINGS - {""}
    return [replace(file, kind=Kind.SOURCE) if unknown.get(file) in languages else file for file in files]


def _survey(
    paths: Sequence[str], snapshot: Snapshot, scan: Scan, tokenizer: Tokenizer, also_private: Sequence[Snapshot] = ()
) -> list[ListedFile | None]:
    """None for a file that is never read."""
    # A part of the files is either small or shared with a process that has the other core: threads would cost time.
    count = tokenizer.count_each if len(paths) == len(snapshot.items) else partial(_count_in_turn, tokenizer)
    found: dict[str, ListedFile] = {}
    for batch in _batches(_classified(paths, snapshot, scan, also_private)):
        counts = _counted({file.path: data for file, data in batch if file.kind in _WRITTEN}, tokenizer, count)
        found |= {file.path: replace(file, tokens=counts.get(file.path, 0)) for file, _ in batch}
    return [found.get(path) for path in paths]


def _batches(files: Iterable[tuple[ListedFile, bytes]]) -> Iterator[list[tuple[ListedFile, bytes]]]:
    batch, size = [], 0
    for file, data in files:
        batch.append((file, data))
        if (size := size + file.size) > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _count_in_turn(tokenizer: Tokenizer, texts: Sequence[str]) -> list[int]:
    return list(map(tokenizer.count, texts))


def _counted(
    contents: dict[str, bytes], tokenizer: Tokenizer, count: Callable[[Sequence[str]], list[int]]
) -> dict[str, int]:
    """Content that has been counted before is not even decoded."""
    keys = {path: (extension(path), sha256(data).hexdigest()) for path, data in contents.items()}
    paths = {key: path for path, key in keys.items()}

    def count_new(new: list[tuple[str, str]]) -> list[int]:
        return count([text_of(paths[key], contents[paths[key]]) for key in new])

    return dict(zip(keys, Cache().each(f"bytes {tokenizer!r}", list(keys.values()), count_new, int), strict=True))


def _classified(
    paths: Sequence[str], snapshot: Snapshot, scan: Scan, also_private: Sequence[Snapshot]
) -> Iterator[tuple[ListedFile, bytes]]:
    classifier = Classifier(snapshot, scan, paths, also_private)
    named = {path: classifier.by_name(path) for path in paths if snapshot.items[path].mode is Mode.FILE}
    readable = [path for path, kind in named.items() if kind not in _NEVER_READ]
    for (path, data), _ in zip(snapshot.read(readable), track(readable, "Reading"), strict=True):
        if not isinstance(data, bytes) or is_binary(data):
            continue
        kind = (named[path] in REVIEWABLE and classifier.proven_by(path, data)) or named[path]
        if kind in _WRITTEN and len(data) > scan.max_file_size_bytes:
            kind = Kind.FIXTURE
        if kind in CODE and _SAYS_GENERATED.search(data[:_HEADER_CHARACTERS].decode(errors="replace")):
            kind = classifier.unless_denied(path, Kind.GENERATED) or kind
        if kind not in _NEVER_READ:
            yield ListedFile(path, kind, len(data)), data
