"""Builds a Source from the records and per-period cards that aSc and Untis both export."""
