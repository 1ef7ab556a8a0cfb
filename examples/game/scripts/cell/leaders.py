"""Of those who are playing, the ones who carry the most energy."""

import heapq
from functools import lru_cache

import BigWorld

carried: dict[str, int] = {}  # By name.


def ranking() -> tuple[list[str], list[int]]:
    return ranking_in(int(BigWorld.time()))


@lru_cache(maxsize=1)
def ranking_in(second: int) -> tuple[list[str], list[int]]:
    """It is worked out once a second, however many ask."""
    names = heapq.nlargest(5, carried, key=carried.__getitem__)
    return names, [carried[name] for name in names]
