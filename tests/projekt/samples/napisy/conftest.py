"""Włącza wtyczkę, która ocenia zadania. Tego pliku nie trzeba zmieniać."""

import gc
import os

from kata.course import TEST_ENVIRONMENT

os.environ.update(TEST_ENVIRONMENT)
gc.disable()  # tylko na czas wczytywania bibliotek; włącza go z powrotem kata.plugin
pytest_plugins = ["kata.plugin"]
