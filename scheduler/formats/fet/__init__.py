"""The files of FET, the Free Timetabling Software: its problems and its timetables."""

from scheduler.formats.fet.problem import read_problem
from scheduler.formats.fet.timetable import check_fits, read_placements, write_placements

__all__ = ["check_fits", "read_placements", "read_problem", "write_placements"]
