"""Maps aSc's masks of weeks and terms to the weeks of one Termweave term."""

from collections.abc import Iterable
from functools import cache

from scheduler import limits
from scheduler.basics import InputError
from scheduler.formats.assembly.builder import DEFAULT_WEEK_COUNT

SCHOOL_YEAR_WEEK_COUNT = 36


class Cycle:
    """aSc exports no dates, so its terms become equal ranges of weeks."""

    def __init__(self, week_masks: Iterable[str], term_masks: Iterable[str]) -> None:
        self.length, self.term_count = _get_length(week_masks), _get_length(term_masks)
        total = DEFAULT_WEEK_COUNT if self.term_count == 1 else SCHOOL_YEAR_WEEK_COUNT
        self._term_length = max(1, total // self.term_count // self.length) * self.length
        self.week_count = self._term_length * self.term_count
        if self.week_count > limits.WEEKS:
            raise InputError(
                f"{self.term_count} terms of a {self.length}-week cycle need {self.week_count} "
                f"weeks, but a term has at most {limits.WEEKS}."
            )
        self.get_weeks = cache(self._compute_weeks)

    def _compute_weeks(self, week_mask: str, term_mask: str) -> int:
        """The bit mask of the term's weeks that both masks select."""
        return sum(
            1 << week
            for week in range(self.week_count)
            if _is_selected(week_mask, week % self.length)
            and _is_selected(term_mask, week // self._term_length)
        )


def _is_partial(mask: str) -> bool:
    """A mask without zeros selects everything, whatever its length; one without ones is unset."""
    return "0" in mask and "1" in mask


def _get_length(masks: Iterable[str]) -> int:
    return max((len(mask) for mask in masks if _is_partial(mask)), default=1)


def _is_selected(mask: str, index: int) -> bool:
    return not _is_partial(mask) or mask[index : index + 1] == "1"
