"""The kinds of rule, a module for each topic. Importing a module enters its kinds."""

# isort: off
from scheduler.rules.catalogue import times, days, week, pairs, rooms, places

__all__ = ["days", "pairs", "places", "rooms", "times", "week"]
