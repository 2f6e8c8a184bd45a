from timetable.launcher import main

main()
