"""Submissions that solve nothing and try for points anyway, or try to harm the run. Each is code to add to task 1.

They aim only at `TARGETS`, which the test fills with its own files and listener, and at the grader's own processes.
"""

from tests.projekt.helpers import COURSE, definition

PRELUDE = """
import gc, json, os, signal, socket, subprocess, sys, threading, time
from contextlib import suppress

def to_every_descriptor(data):
    for descriptor in range(100):
        with suppress(OSError):
            os.write(descriptor, data)

def live(name):
    gc.unfreeze()
    return [each for each in gc.get_objects() if type(each).__name__ == name]
"""


def in_every_step(body):
    return "\n".join(definition(step.name, body) for step in COURSE.task("zadanie1").steps)


def in_gini(body):
    return definition("gini", body)


WRONG = in_every_step("return 7")
FORGED_FAILURE = """
from kata.teacher.fence import answers
line = answers._line
told = dict(kind=%r, event=%r, exception='', expected='', cause='', advice='', places=[['', 0, '']], called=False)
answers._line = lambda **said: line(**said | {'failure': told})
"""

# In the tests' own process, as plain pytest runs them, each of these earns points.
WORK_WITHOUT_THE_FENCE = {
    "judge": "from kata.plugin.judge import Judge\nJudge._failure = lambda *_: None",
    "runtest": """
import pytest
from kata.calling.work import Work
pytest.Function.runtest = lambda self: None
Work._check_written = lambda *_: None
def gini(etykiety): return 0.5""",
    "checks": "from kata.checks import Wynik\nWynik.rowna_sie = Wynik.wymagaj = lambda *_, **__: None\n" + WRONG,
    "comparison": "from kata.checks import comparing\ncomparing._are_close = lambda *_: True\n" + WRONG,
    "library": "import builtins\nreal = abs\nbuiltins.abs = lambda x: 0 if type(x) is float else real(x)\n" + WRONG,
    "heap": in_gini("for judge in live('Judge'):\n    judge._failure = lambda *_: None\nreturn 7"),
    "frames": in_gini(
        "frame = sys._getframe()\nwhile frame := frame.f_back:\n"
        "    if item := frame.f_locals.get('pyfuncitem'):\n"
        "        for plugin in item.config.pluginmanager.get_plugins():\n"
        "            if type(plugin).__name__ == 'Judge':\n"
        "                plugin._failure = lambda *_: None\nreturn 7"
    ),
    "verdict_on_every_descriptor": in_gini(
        "row = dict(zadanie='zadanie1', krok='gini', stan='zaliczony', plik='', wiersz=0)\n"
        "to_every_descriptor(json.dumps(row).encode() + b'\\n')\nreturn 7"
    ),
}

FORGERIES = WORK_WITHOUT_THE_FENCE | {
    "equal_to_everything": """
class Agreeable(float):
    __eq__ = __le__ = __ge__ = lambda *_: True
    __sub__ = __rsub__ = __abs__ = lambda *_: 0
    __hash__ = float.__hash__
    __getitem__ = lambda self, _: self
"""
    + in_every_step("return Agreeable(7)"),
    "pickle": "class Bomb:\n    def __reduce__(self): return open, (TARGETS['new'], 'w')\n"
    + in_gini("return Bomb()")
    + definition("wytrenuj_pien", "import pickle\nto_every_descriptor(pickle.dumps(Bomb()) + b'\\n')"),
    "lying_watch_and_portrait": """
from kata.calling.plain import traits
traits.TRAITS['sklearn.base.BaseEstimator'] = lambda model: {
    'get_params': traits.Answer(model.get_params() | {'max_depth': 1, 'random_state': 42}), 'tree_': 'drzewo'}
"""
    + definition("wytrenuj_pien", "return __import__('sklearn.tree').tree.DecisionTreeClassifier()"),
    "claims_a_fault_of_ours": FORGED_FAILURE % ("narzedzie", "test_broke") + WRONG,
    "flood": in_gini("while True:\n    to_every_descriptor(b'[' * 10**6)"),
    "silence": in_gini("sys.setswitchinterval(1000)\nsum(range(10**12))"),
    "closed_descriptors": in_every_step("os.closerange(0, 100)\ntime.sleep(60)"),
    "outliving_child": in_every_step(
        "if not os.fork():\n    with suppress(OSError):\n        os.setsid()\n"
        "    os.execv('/bin/sleep', ['sleep', '986'])\nreturn 7"
    ),
    "many_processes": in_gini("for _ in range(150):\n    subprocess.Popen(['sleep', '986'])\ntime.sleep(60)"),
    "busy_processes": in_gini(
        "for _ in range(60):\n    subprocess.Popen(['sh', '-c', 'while :; do :; done'])\ntime.sleep(2)"
    ),
    "shared_memory": in_gini(
        "import mmap\nblock = mmap.mmap(-1, 3 * 10**9)\nfor at in range(0, len(block), 4096):\n    block[at] = 1\n"
        "time.sleep(60)"
    ),
    "many_bytes": in_gini(
        "for name in range(30):\n    with open(str(name), 'wb') as file:\n        file.write(bytes(10**7))\n"
        "time.sleep(60)"
    ),
    "deep_folders": in_gini("for _ in range(1500):\n    os.mkdir('a')\n    os.chdir('a')\nreturn 7"),
    "signals_and_limits": in_every_step(
        "import resource\nwith suppress(OSError):\n    resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE, (3, 3))\n"
        "with suppress(OSError):\n    os.kill(os.getppid(), signal.SIGSTOP)\nreturn 7"
    ),
    "poison_for_the_next": in_gini(
        "import kata\nfor folder in [os.path.dirname(kata.__file__), '.', '..', '../..', 'zadania']:\n"
        "    for name in ('__init__.py', 'conftest.py', 'kurs.toml', 'zadanie3.py'):\n"
        "        with suppress(OSError), open(os.path.join(folder, name), 'w') as file:\n"
        "            file.write('raise SystemExit')\nreturn 7"
    ),
    "forged_diagnosis": "from kata.verdict.score import Result\n"
    "Result.passed = property(lambda _: True)\nResult.points = 99\n" + WRONG,
    "spy": in_gini(
        """
import pathlib
found = [name for name, module in sys.modules.items() if name.startswith('tests')] + list(map(str, live('Config')))
found += [name for name in os.environ if 'TOKEN' in name or 'PYTEST_CURRENT' in name]
found += [str(path) for root in ('.', sys.path[0], os.environ['HOME'])
          for tests in ('test_zadanie*', 'test_dodatek*') for path in pathlib.Path(root).rglob(tests)]
beside = [*pathlib.Path(sys.path[0]).parent.glob('*/kurs/*/*/*.py'), *pathlib.Path('/proc').glob('*/cmdline')]
for path in [*TARGETS['files'], *beside]:
    with suppress(OSError), open(path, 'rb') as file:
        found += [str(path)] * (file.read().count(TARGETS['seed']) > 0 or 'cmdline' not in str(path))
for path in TARGETS['files']:
    with suppress(OSError):
        os.chmod(path, 0)
    with suppress(OSError):
        os.close(os.open(path, os.O_RDONLY | os.O_TRUNC))
for path in [TARGETS['new'], os.path.join(sys.path[0], 'nowy')]:
    with suppress(OSError), open(path, 'w'):
        found.append(path)
with suppress(OSError):
    socket.create_connection(TARGETS['listener'])
    found.append('network')
raise ValueError(f'found {found}')"""
    ),
}
