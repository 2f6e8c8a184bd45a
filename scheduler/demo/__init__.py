from scheduler.demo.faculty import Faculty, invent_faculty
from scheduler.demo.school import generate_school

__all__ = ["Faculty", "generate_school", "invent_faculty"]
