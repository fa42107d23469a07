"""What a failed step leaves behind: pictures of its values, its exception at the student's line, and its cause."""

from kata.explain.failure import Call, Failure
from kata.explain.values import show
from kata.wording import fields

__all__ = ["Call", "Failure", "fields", "show"]
