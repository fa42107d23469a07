"""Each task's part of the report. These files ship to students, so they hold no solution."""
