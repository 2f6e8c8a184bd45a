"""Finding the claims that ask for more than they share, by a maximum matching on bit masks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from scheduler.diagnosis.facts import union


def overflowing(demands: Mapping[int, int]) -> list[list[int]]:
    """Given how many bits of each mask are wanted, the sets of masks that have too few."""
    held: dict[int, int] = defaultdict(int)
    free, crowded = -1, set[int]()
    for mask in sorted(demands, key=int.bit_count):
        held[mask] = _lowest(mask & free, demands[mask])
        free ^= held[mask]
        while (wanted := demands[mask] - held[mask].bit_count()) and mask not in crowded:
            if reached := _pass_along(mask, wanted, held, free, crowded):
                free ^= reached
    return list(_sharing(crowded))


def _pass_along(mask: int, wanted: int, held: dict[int, int], free: int, crowded: set[int]) -> int:
    """Get bits from others that can take free ones instead. Returns those, or notes the crowd."""
    layers, rest = [[mask]], [own for own in held if own != mask and own not in crowded]
    while not (last := next((own for own in layers[-1] if own & free), 0)):
        reach = union(layers[-1])
        layers.append([own for own in rest if held[own] & reach])
        rest = [own for own in rest if not held[own] & reach]
        if not layers[-1]:
            crowded.update(*layers)
            return 0
    path = [last]  # each gives bits to the next
    for layer in reversed(layers[:-1]):
        path.append(next(own for own in layer if own & held[path[-1]]))
    offers = [free & last, *(held[path[n - 1]] & path[n] for n in range(1, len(path)))]
    count = min(wanted, *map(int.bit_count, offers))
    given = [_lowest(offer, count) for offer in offers]
    for own, gained, lost in zip(path, given, [*given[1:], 0], strict=True):
        held[own] ^= gained | lost
    return given[0]


def _lowest(mask: int, count: int) -> int:
    rest = mask
    for _ in range(count):
        rest &= rest - 1
    return mask ^ rest


def _sharing(masks: set[int]) -> Iterator[list[int]]:
    """Split masks into sets that have no bit in common."""
    rest = sorted(masks)
    while rest:
        reach, group = rest[0], rest[:1]
        while len(grown := [mask for mask in rest if mask & reach]) > len(group):
            reach, group = union(grown), grown
        rest = [mask for mask in rest[1:] if not mask & reach]
        yield group
