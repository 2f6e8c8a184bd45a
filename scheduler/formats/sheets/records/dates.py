"""Timetables that give a date in place of a day and its weeks."""

from datetime import date

from scheduler.basics import InputError
from scheduler.dates import DAY, WEEK, teaching_weeks, week_start
from scheduler.formats.sheets.cells.times import find_dates, parse_date
from scheduler.formats.sheets.records.draft import Draft
from scheduler.formats.sheets.shapes.table import Row
from scheduler.slots import WEEKDAYS


def read_dates(draft: Draft) -> dict[Row, date]:
    """Return the rows' dates, and give each row its weekday."""
    rows = [row for row in draft.iterate_rows("lessons") if row["date"] and not row["weeks"]]
    readings = {row: find_dates(row["date"].split()[-1]) for row in rows}
    orders = [
        order
        for order in ("day-first", "month-first")
        if all(order in dates for dates in readings.values() if dates)
    ]
    ambiguous = [row for row, dates in readings.items() if len(set(dates.values())) > 1]
    if ambiguous and orders[1:]:
        example = ambiguous[0]
        effects = {order: f"“{example['date']}” is {readings[example][order]}." for order in orders}
        cells = (row.get_cell("date") for row in ambiguous)
        orders = [
            draft.report.ask("dates", "Does the day or the month come first?", cells, effects)
        ]
    dates = {}
    for row in rows:
        if day := (orders and readings[row].get(orders[0])) or row.read("date", parse_date):
            dates[row], row.cells["day"] = day, WEEKDAYS[day.weekday()]
    return dates


def number_weeks(draft: Draft, dates: dict[Row, date]) -> None:
    """Give each row the week of its date. A term with no dates gets those of the rows."""
    rows, names = list(dates), draft.get_detail("day_names")
    if len({week_start(day, names) for day in dates.values()}) == 1:
        effects = {"weekly": "They take place in every week.", "once": "They take place only then."}
        text = "These dates lie in one week. Do the lessons repeat?"
        cells = (row.get_cell("date") for row in rows)
        if draft.report.ask("dated-week", text, cells, effects) == "weekly":
            return
    with rows[0].catch_errors("date"):
        if not draft.get_detail("starts_on") and not draft.stored.lessons:
            last_day = week_start(max(dates.values()), names) + WEEK - DAY
            draft.details |= {"starts_on": min(dates.values()), "ends_on": last_day}
        if not draft.get_detail("starts_on"):
            raise InputError("The term has no dates, so a date has no week.")
        calendar = map(draft.get_detail, ("starts_on", "ends_on", "day_names", "special_days"))
        numbers = {start: number for number, start in enumerate(teaching_weeks(*calendar), 1)}
        draft.details["weeks"] = len(numbers)
        for row, day in dates.items():
            row.table.meanings.setdefault("weeks", row.table.meanings["date"])
            with row.catch_errors("date"):
                if week_start(day, names) not in numbers:
                    raise InputError(f"{day} is outside the term's teaching weeks.")
                row.cells["weeks"] = str(numbers[week_start(day, names)])
