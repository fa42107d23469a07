name: Tests

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"  # there is no lock file, so this meets each week's newest libraries

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11", resolution: lowest-direct }
          - { os: ubuntu-latest, python: "3.14", resolution: highest }
          - { os: macos-latest, python: "3.13", resolution: highest }
          - { os: windows-latest, python: "3.13", resolution: highest }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      UV_RESOLUTION: ${{ matrix.resolution }}
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v10.0.1
        with:
          python-version: ${{ matrix.python }}
      - run: uv run pytest tests --rozwiazania -n 2
      - name: The slow tests of processes and time limits, which differ between systems
        run: uv run pytest tests/projekt/test_runner.py tests/projekt/test_plugin.py tests/projekt/test_student_commands.py -m slow
      - if: matrix.python == '3.14'
        run: uv sync --group ci && uv run ruff check . && uv run ruff format --check . && uv run mypy && uv run lint-imports
