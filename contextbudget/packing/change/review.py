"""All that a review pack has beyond its core: concerns, support and parts."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from msgspec import structs

from contextbudget._support.wording import plural, some_of
from contextbudget.artifact.run import Concern, CostlyFile, Part
from contextbudget.config.settings import Settings
from contextbudget.packing.change.concerns import concerns_of
from contextbudget.packing.change.core import Core
from contextbudget.packing.change.deletions import outlines
from contextbudget.packing.change.draft import Draft, Support
from contextbudget.packing.change.inquiry import Inquiry
from contextbudget.packing.change.opening import Brief, unshown
from contextbudget.packing.change.set_aside import sentences
from contextbudget.packing.change.split.cutting import CannotSplitError
from contextbudget.packing.change.split.parts import Portion, briefs_of, fits, portions_of, room_for_a_part
from contextbudget.packing.change.support.evidence import Evidence
from contextbudget.packing.change.support.spending import Spending
from contextbudget.packing.selection import Room
from contextbudget.policy import Limits
from contextbudget.ranking.costliest import SMALLEST_TO_SPLIT, grown_costliest
from contextbudget.repo.kinds import Kind


class Review:
    """`core` is what is packed: the `whole` change, or what a later push has added to it."""

    def __init__(self, whole: Core, core: Core, settings: Settings, task: str) -> None:
        self._settings, self._task = settings, task
        self._whole = Inquiry(whole, settings)
        self._packed = self._whole if core is whole else Inquiry(core, settings, whole.change)
        self._evidence = Evidence(self._packed, task)

    @cached_property
    def concerns(self) -> list[Concern]:
        """Of the whole change, so that one stays in the report until it is dealt with."""
        return concerns_of(self._whole)

    def briefed(self, brief: Brief) -> Brief:
        return structs.replace(
            brief, concerns=[*_listed(self.concerns), *brief.concerns], outlines=outlines(self._packed)
        )

    @property
    def notices(self) -> list[str]:
        unfollowed = plural(self._whole.unfollowed, "file")
        return [f"The change is so large that the references of {unfollowed} were not checked."] * bool(
            self._whole.unfollowed
        )

    def support(self, draft: Draft) -> Support:
        return Spending(draft, self._packed).spend(self._evidence) if draft.has_core else Support()

    def read_ahead(self) -> None:
        """Git reads the history that the support needs on the other core, while names are resolved on this one."""
        self._evidence.read_ahead()
        if self._large_and_grown:
            self._packed.past  # noqa: B018

    def costly_growth(self) -> list[CostlyFile]:
        inquiry, large = self._whole, self._large_and_grown

        def read(paths: list[str]) -> dict[str, bytes]:
            found = inquiry.head.contents(paths).items()
            return {path: data for path, data in found if not inquiry.classifier.proven_by(path, data)}

        if not large:
            return []
        return grown_costliest(self._packed.past.result(), large, inquiry.kinds, read, self._settings.tokenizer)

    @cached_property
    def _large_and_grown(self) -> list[str]:
        sources = {path for path, page in self._whole.pages.items() if page.edit.kind is Kind.SOURCE}
        return [
            file["path"]
            for file in self._whole.core.figures["files"]
            if file["path"] in sources and file["tokens_after"] >= max(file["tokens_before"] + 1, SMALLEST_TO_SPLIT)
        ]

    def proposal(self, limits: Limits) -> list[Part]:
        """For a change that does not fit, which files each part would hold."""
        room = room_for_a_part(self._settings, limits)
        if not fits(self._whole.core.figures, room):
            with suppress(CannotSplitError):
                return [portion.proposal for portion in portions_of(self._whole, room, is_estimate=True)]
        return []

    def parts(self, brief: Brief, limits: Limits, *, numbered: bool) -> list[Part]:
        room = room_for_a_part(self._settings, limits)
        portions = portions_of(self._packed, room, brief.title, numbered=numbered)
        briefs = briefs_of(portions, brief)
        return [self._part(*pair, room, numbered) for pair in zip(portions, briefs, strict=True)]

    def _part(self, portion: Portion, brief: Brief, room: Room, numbered: bool) -> Part:
        files, proposal = set(portion.files), portion.proposal

        def is_own(path: str) -> bool:
            return path in files or (portion.has_rest and path not in self._packed.pages)

        core = self._packed.core
        moves = [move for move in core.moves if is_own(move.path) or move.old_path in files]
        listed = unshown([file for file in core.figures["not_reviewable"] if is_own(file["path"])])
        listed += sentences(moves, [file for file in core.figures.get("set_aside", []) if is_own(file["path"])])
        brief = structs.replace(
            brief, unshown=listed, concerns=_listed(it for it in self.concerns if is_own(it["path"]))
        )
        draft = Draft(brief, self._settings, room.tokens, numbered=numbered)
        most_files = max(min(room.files, self._settings.top_files or room.files), len(files))
        draft.take_rows(
            {it.page: it.rows for it in portion.pieces}, proposal["tokens"], structs.replace(room, files=most_files)
        )
        inquiry = self._packed.of_part(is_own)
        support = Spending(draft, inquiry).spend(Evidence(inquiry, self._task))
        texts, tokens = draft.selection.finish(
            [it.page for it in portion.pieces] + [it.page for it in support.candidates]
        )
        return proposal | {"tokens": tokens, "text": draft.selection.preamble + "\n".join(texts.values())}


def _listed(concerns: Iterable[Concern]) -> list[str]:
    def places(concern: Concern) -> str:
        return some_of([f"{place['path']}:{place['line']}" for place in concern["places"]], 5)

    return [concern["message"] + f" See {places(concern)}." * bool(concern["places"]) for concern in concerns]
