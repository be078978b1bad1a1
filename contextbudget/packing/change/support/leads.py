"""A lead: some lines that a reviewer may need, and why."""

from enum import Enum, auto

from msgspec import Struct

from contextbudget.code.parsed_file import Span


class Why(Enum):
    """In the order in which a file's reasons are given."""

    REFERS_TO_REMOVED = auto()
    CALLS_RESHAPED = auto()
    REFERS_TO_RESHAPED = auto()
    LACKS_USED = auto()
    LISTS_NEIGHBOURS = auto()
    DEFINES_USED = auto()
    CALLS_EDITED = auto()
    REFERS_TO_EDITED = auto()
    OVERRIDES = auto()
    OVERRIDDEN = auto()
    IMPLEMENTS_TOO = auto()
    DECLARES = auto()
    HAS_REMOVED_LINES = auto()
    HAS_NEARBY_LINES = auto()
    NAMED_AS_TEST = auto()
    CHANGES_WITH = auto()
    SHARES_NAMES = auto()
    SHARES_NAMES_AROUND = auto()
    SHARES_STATE = auto()
    NAMED_IN_TASK = auto()
    NAMED_IN_TITLE = auto()
    SAME_FUNCTION = auto()
    NEAR_THE_EDIT = auto()
    SMALL_FILE = auto()


class Reason(Struct, frozen=True):
    why: Why
    subjects: tuple[str, ...] = ()
    """The names or the paths that it is about."""
    certain: bool = True


class Lead(Struct, frozen=True):
    path: str
    spans: tuple[Span, ...]
    """What to show. There are none for a lead that is only counted, such as one call among hundreds."""
    proof: Span
    """The lines that make its reasons true."""
    reasons: tuple[Reason, ...]
    """A lead with none can only add to a file that is shown for a reason."""
    chance: float = 1.0
    """That it is needed."""
    historical: float = 0.0
    """The part of that chance which is owed to git's history."""
