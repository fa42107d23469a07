"""Runs the teacher's tests on submissions, for `kata ocen`, `kata powtorz` and Classroom 50."""
