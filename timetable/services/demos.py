"""Adds generated demo terms, each with its preset."""

from typing import Literal, get_args

from scheduler.demo import generate_school, invent_faculty
from scheduler.presets import apply_preset
from timetable.models import Term
from timetable.services.storing import store_problem

DemoName = Literal["faculty", "school"]
DEMO_NAMES: tuple[DemoName, ...] = get_args(DemoName)


def add_demo(name: DemoName) -> Term:
    if name == "school":
        return store_problem(apply_preset(generate_school(), "school"))
    return store_problem(apply_preset(invent_faculty().problem, "university"))
