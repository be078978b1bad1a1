"""All the leads of one change, in the order in which its reviewer would follow them."""

from functools import cached_property

from contextbudget.packing.change.inquiry import Inquiry
from contextbudget.packing.change.support.allowance import Allowance, allowance_of
from contextbudget.packing.change.support.leads import Lead
from contextbudget.packing.change.support.likely import Likely
from contextbudget.packing.change.support.linked import Links, short_name
from contextbudget.packing.change.support.registries import registries

_BEST_OF_THE_REST = 8


class Evidence:
    """Nothing is looked up before it is asked for."""

    def __init__(self, inquiry: Inquiry, task: str) -> None:
        self._inquiry, self._task, self._links = inquiry, task, Links(inquiry)

    def read_ahead(self) -> None:
        """A change whose core does not fit gets no support."""
        if self._inquiry.core.figures["core_tokens"] < self._inquiry.settings.max_tokens and self.allowance.for_code:
            self._inquiry.past  # noqa: B018

    @cached_property
    def allowance(self) -> Allowance:
        return allowance_of(self._inquiry.core)

    @cached_property
    def at_risk(self) -> list[Lead]:
        """What the change may have broken. It earns room however small the edit."""
        return self._links.at_risk()

    @cached_property
    def linked(self) -> list[Lead]:
        """What the new lines use and what refers to the edited code: first what is certain."""
        if not self.allowance.for_code:
            return []
        return sorted([*self._links.used(), *self._links.callers()], key=lambda lead: -lead.chance)

    @cached_property
    def further(self) -> list[Lead]:
        """The weaker part of the changed files' rest comes last, as there is much of it."""
        likely = self.likely
        rest = likely.rest()
        return [
            *registries(self._inquiry),
            *likely.small_files(),
            *rest[:_BEST_OF_THE_REST],
            *self._relatives,
            *likely.elsewhere(),
            *self._links.whole_callers(),
            *likely.tests_and_settings(),
            *rest[_BEST_OF_THE_REST:],
        ]

    @cached_property
    def likely(self) -> Likely:
        linked = [*self.at_risk, *self.linked, *self._relatives]
        return Likely(self._inquiry, self.allowance.files, self._task, linked)

    @cached_property
    def _relatives(self) -> list[Lead]:
        return list(self._links.relatives())

    @property
    def partly_searched(self) -> dict[str, bool]:
        usages = self._links.usages if self.allowance.for_code else self._links.reshaped
        partly = (symbol for symbol, found in usages.items() if found.unread_files)
        return {short_name(symbol): symbol.is_callable for symbol in partly}
