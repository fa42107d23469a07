"""Collects the work: who handed in what, and which of their files are to be graded. The standard library only."""

from kata.classroom.submissions.entries import folder_entries
from kata.classroom.submissions.grouping import MOODLE_SUFFIX, Collection, Submission, find_submissions
from kata.classroom.submissions.reading import HandedIn, read_submission

__all__ = [
    "MOODLE_SUFFIX",
    "Collection",
    "HandedIn",
    "Submission",
    "find_submissions",
    "folder_entries",
    "read_submission",
]
