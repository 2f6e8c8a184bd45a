"""The XML exports of aSc Timetables, in the 2012 and 2008 forms."""

from scheduler.formats.asc.reader import read_asc

__all__ = ["read_asc"]
