"""Włącza wtyczkę, która ocenia zadania. Tego pliku nie trzeba zmieniać."""

import gc
import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent))  # stary pytest nie zna ustawienia pythonpath

from kata.prerequisites import require_for_tests

require_for_tests()

from kata.course import TEST_ENVIRONMENT  # noqa: E402  (w zbyt starym Pythonie ten import się nie uda)

os.environ.update(TEST_ENVIRONMENT)
gc.disable()  # tylko na czas wczytywania bibliotek; włącza go z powrotem kata.plugin
pytest_plugins = ["kata.plugin"]
