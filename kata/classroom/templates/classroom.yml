name: Autograding Tests

on: [push, repository_dispatch, workflow_dispatch]

permissions:
  contents: read

jobs:
  run-autograding-tests:
    if: github.actor != 'github-classroom[bot]'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
          cache: pip
          cache-dependency-path: pyproject.toml
      - name: Instalacja
        run: python -m pip install --quiet .
      - name: Ocena
        run: python -m kata.classroom.actions
