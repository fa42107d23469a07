"""Undoes what one step has done to the process, so that the next step is not blamed for it."""

import decimal
import locale
import operator
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from functools import cache, reduce
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kata.calling.clock import THREAD_NAME, raise_in_thread

# Modules and classes in which a script may replace a name, as in `plt.figure = ...` or `pd.DataFrame.sum = ...`.
_PATCHED_MODULES = ("builtins", "math", "time", "numpy", "numpy.random", "pandas", "matplotlib.pyplot")
_PATCHED_PACKAGES = ("sklearn.model_selection", "sklearn.tree", "sklearn.ensemble", "sklearn.inspection")


class Setting(NamedTuple):
    read: Callable[[], Any]
    write: Callable[[Any], Any]


class Leftovers:
    """Remembers the state of the process at the moment when it is made."""

    def __init__(self) -> None:
        with warnings.catch_warnings(action="ignore"):  # reading a deprecated option warns
            self._settings = [(setting, setting.read()) for setting in _SETTINGS]
        self._names = [(owner, dict(vars(owner))) for owner in _patchable()]
        self._threads = set(threading.enumerate())

    def undo(self) -> bool:
        """Whether anything had changed."""
        with warnings.catch_warnings(action="ignore"):
            return any([self._restore_names(), self._restore_settings(), self._stop_threads()])

    def _restore_settings(self) -> bool:
        changed = [(setting, value) for setting, value in self._settings if _differs(setting.read(), value)]
        for setting, value in changed:
            setting.write(value)
        return bool(changed)

    def _restore_names(self) -> bool:
        replaced = [
            (owner, name, value)
            for owner, names in self._names
            if not all(map(operator.is_, names.values(), vars(owner).values())) or len(vars(owner)) < len(names)
            for name, value in names.items()
            if vars(owner).get(name) is not value and not name.startswith("_")
        ]
        for owner, name, value in replaced:
            setattr(owner, name, value)
        return bool(replaced)

    def _stop_threads(self) -> bool:
        """A thread that still computes would slow every later step many times over."""
        started = [thread for thread in set(threading.enumerate()) - self._threads if not _is_ours(thread)]
        for thread in started:
            raise_in_thread(thread.ident or 0, SystemExit)
        return bool(started)


def _is_ours(thread: threading.Thread) -> bool:
    """Or a debugger's, which marks its threads."""
    return thread.name == THREAD_NAME or hasattr(thread, "is_pydev_daemon_thread")


def _differs(now: Any, before: Any) -> bool:
    try:
        return bool(now != before)
    except ValueError:  # an array among the values
        return True


def _patchable() -> Iterator[ModuleType | type]:
    yield from (pd.DataFrame, pd.Series)
    yield from (sys.modules[name] for name in _PATCHED_MODULES if name in sys.modules)
    for package in (sys.modules[name] for name in _PATCHED_PACKAGES if name in sys.modules):
        yield package
        yield from (value for value in vars(package).values() if isinstance(value, type))


def _set_environment(variables: dict[str, str]) -> None:
    for name in os.environ.keys() - variables.keys() - {"PYTEST_CURRENT_TEST"}:
        del os.environ[name]
    os.environ.update(variables)


def _environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}


def _plot_style() -> dict[str, Any] | None:
    matplotlib = sys.modules.get("matplotlib")
    if not matplotlib:
        return None
    return {
        name: matplotlib.rcParams[name] for name in matplotlib.rcParams if name != "backend"
    }  # reading it picks one


def _set_plot_style(style: dict[str, Any] | None) -> None:
    if style is None:  # the step itself has imported Matplotlib
        sys.modules["matplotlib"].rc_file_defaults()
    else:
        sys.modules["matplotlib"].rcParams.update(style)


def _learning_options() -> dict[str, Any]:
    return sys.modules["sklearn"].get_config() if "sklearn" in sys.modules else {}


@cache
def _pandas_option_names(group: tuple[str, ...] = ()) -> list[str]:
    options = reduce(getattr, group, pd.options)
    if type(options) is not type(pd.options):
        return [".".join(group)]
    return [name for key in dir(options) for name in _pandas_option_names((*group, key))]


def _pandas_options() -> dict[str, Any]:
    return {name: pd.get_option(name) for name in _pandas_option_names()}


def _set_pandas_options(options: dict[str, Any]) -> None:
    for name, value in _pandas_options().items():
        if value != options[name]:
            pd.set_option(name, options[name])


_SETTINGS = [
    Setting(sys.getrecursionlimit, sys.setrecursionlimit),
    Setting(_environment, _set_environment),
    Setting(lambda: locale.setlocale(locale.LC_ALL), lambda name: locale.setlocale(locale.LC_ALL, name)),
    Setting(lambda: decimal.getcontext().prec, lambda digits: setattr(decimal.getcontext(), "prec", digits)),
    Setting(np.geterr, lambda errors: np.seterr(**errors)),
    Setting(np.get_printoptions, lambda options: np.set_printoptions(**options)),
    Setting(_pandas_options, _set_pandas_options),
    Setting(_plot_style, _set_plot_style),
    Setting(_learning_options, lambda options: sys.modules["sklearn"].set_config(**options)),
]
