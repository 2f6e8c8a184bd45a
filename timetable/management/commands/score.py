from timetable.management.engine import EngineCommand

Command = EngineCommand
