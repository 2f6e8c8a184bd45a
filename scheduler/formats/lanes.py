"""How meetings are drawn in a grid: those that share a time stand side by side."""

from collections.abc import Iterable
from zlib import crc32

GOLDEN_ANGLE = 137.508  # steps of it keep the hues of neighbouring courses far apart


def hue_of(course: int | str) -> int:
    number = int(course) if str(course).isdecimal() else crc32(str(course).encode())
    return round(number % 10**9 * GOLDEN_ANGLE) % 360


def lanes(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """For each start and length, in order of start: its lane, and how many share the width."""
    done: list[tuple[int, int]] = []
    cluster: list[int] = []  # the lanes of those that overlap, directly or through others
    free_from: list[int] = []  # for each of those lanes
    for start, length in spans:
        if all(period <= start for period in free_from):
            done += [(lane, len(free_from)) for lane in cluster]
            cluster, free_from = [], []
        free = (lane for lane, period in enumerate(free_from) if period <= start)
        cluster.append(lane := next(free, len(free_from)))
        free_from[lane : lane + 1] = [start + length]
    return done + [(lane, len(free_from)) for lane in cluster]
