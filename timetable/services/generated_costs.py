"""The cost of a generated timetable, to show beside an imported or copied one."""

from typing import NamedTuple

from timetable.models import Run, Timetable


class GeneratedCost(NamedTuple):
    timetable: int
    name: str
    unplaced: int
    soft: float
    is_comparable: bool  # both timetables were scored on the same data and rules


def get_generated_cost(timetable: Timetable) -> GeneratedCost | None:
    """The cost of the term's latest generated timetable, preferring one on the same snapshot.

    None if `timetable` is itself the result of a run, or if none was generated.
    """
    if timetable.run_id is not None:
        return None
    generated = Timetable.objects.filter(
        term=timetable.term_id, run__purpose=Run.Purpose.GENERATE
    ).defer("score")
    other = generated.filter(snapshot=timetable.snapshot_id).first() or generated.first()
    if other is None:
        return None
    scores = generated.values_list("score__unplaced", "score__soft")
    unplaced, soft = scores.get(pk=other.pk)
    is_comparable = other.snapshot_id == timetable.snapshot_id
    return GeneratedCost(other.pk, str(other), unplaced, soft, is_comparable)
