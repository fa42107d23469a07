"""Runs the teacher's tests on one submission, in a sandbox."""
