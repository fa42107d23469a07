"""The course as `kurs.toml` lists it: its topic, tasks, steps, points, hints and written questions."""

from kata.common.errors import BadInput, Fault
from kata.course.model import (
    ENGINE,
    ENGINES_COURSE,
    PACKAGED_COURSE,
    TEST_ENVIRONMENT,
    Course,
    Question,
    Step,
    Task,
    Topic,
)
from kata.course.reading import find_root, load_course
