"""Włącza wtyczki, które oceniają zadania. Tego pliku nie trzeba zmieniać."""

import os

from kata.course import TEST_ENVIRONMENT

os.environ.update(TEST_ENVIRONMENT)
pytest_plugins = ["kata.plugin", "kata.drzewa.fixtures"]
