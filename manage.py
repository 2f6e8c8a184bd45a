#!/usr/bin/env python3
"""Termweave's commands. Installed, this is `termweave`."""

from timetable.launcher import main

if __name__ == "__main__":
    main()
