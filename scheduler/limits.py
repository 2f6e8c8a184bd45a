"""The most that a problem may hold. Each is set above what institutions bring."""

FILE_BYTES = 32 * 2**20
FILES = 20  # in one import
UNPACKED_BYTES = 256 * 2**20  # of a workbook
SHEET_ROWS, SHEET_COLUMNS, CELLS = 100_000, 1_000, 5_000_000
WEEKS = 53  # a set of weeks is one 64-bit mask
YEARS = range(1970, 2201)
SPECIAL_DAYS = 500
CALENDAR_EVENTS = 20_000  # in one file
DAYS = 35
PERIODS = 48  # so is a day
MEETINGS = 50_000
MEETINGS_OF_A_LESSON = 100
COMPARED = 1_000  # meetings or lessons that one rule names to compare them with each other
ROOMS = 3_000
ROOMS_OF_A_LESSON = 10
GROUP_LEVELS = 20
LEAVES = 20_000  # kinds of student that the groups and their splits make
STUDENTS = 100_000
WEIGHT = 1_000
NAME_LENGTH = 200
MOVES = 5_000  # in one edit
SECONDS = 24 * 3600
GENERATIONS = 100_000
POPULATION = 200
GENES = 1_000_000  # of a whole population, which each checkpoint stores
