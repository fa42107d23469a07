"""Keeps whatever decides points apart from a student's code.

judge    the runner's child: pytest, the tests, the seed and the expected values. It never loads a submission.
keeper   a warm process in the confinement. It holds none of those, and forks a process for each step.
inside   that process, which loads the submission, makes the calls and reports them. None of its words is trusted.
"""
