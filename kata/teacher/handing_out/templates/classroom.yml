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
          python-version: "PYTHON_VERSION"
      # Pamięć podręczna jest zapisywana przed oceną, bo ta kończy się błędem, dopóki brakuje choć jednego punktu.
      - id: cache
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/pip
          key: pip-PYTHON_VERSION-${{ hashFiles('pyproject.toml') }}
      - name: Instalacja
        run: python -m pip install --quiet .
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/pip
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - name: Ocena
        run: python -m kata.practice.push
