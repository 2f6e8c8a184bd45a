from scheduler import Lesson, Problem, plain_week, solve

lessons = [
    Lesson(course="Maths", teachers=["Ada"], groups=["7a"], meetings=[2, 1, 1]),
    Lesson(course="Art", teachers=["Emil"], groups=["7a"], meetings=[2]),
]
names = {"courses": ["Maths", "Art"], "teachers": ["Ada", "Emil"], "groups": ["7a"]}
problem = Problem(time_slots=plain_week(days=5, periods=6), lessons=lessons, **names)
for placement in solve(problem, seconds=1).placements:
    print(placement.meeting, "is on day", placement.day, "from period", placement.period)
