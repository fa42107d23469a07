"""Ways to make a student's folder, and to run pytest and `kata` as their users do."""

import json
import os
import queue
import shutil
import subprocess
import sys
import threading
import time
import venv
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from kata.common.text import count
from kata.course import load_course
from kata.teacher.confinement import Confinement, choosing

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = Path(__file__).with_name("samples")
COURSE = load_course(ROOT)
STEPS = {step.name: step for step in COURSE.steps}
MAIN_STEPS = [step for step in COURSE.steps if not step.extra]
FROZEN = load_course(SAMPLES / "v2" / "kurs")  # for made-up verdicts, whose sums must not follow the live course
_COPIES_OF_ORIGINAL = [ROOT.parent / "shared" / "data" / "diabetes.csv", ROOT / "dane" / "oryginal.csv"]
ORIGINAL = next((path for path in _COPIES_OF_ORIGINAL if path.exists()), _COPIES_OF_ORIGINAL[-1])
PATIENCE = 120  # seconds: only a guard against a hang
needs_original = pytest.mark.skipif(not ORIGINAL.exists(), reason="`kata dane` downloads the original table")


def worth(*names):
    """The points of these tasks and steps, or of all the main tasks."""
    steps = [step for step in COURSE.steps if step.task in names or step.name in names] if names else MAIN_STEPS
    return sum(step.points for step in steps)


def in_words(*names):
    return count(worth(*names), "punkt", "punkty", "punktów")


def needs(program):
    """Skips a test where the program is absent, except under `.ci/run`, which installs them all."""
    return pytest.mark.skipif(
        not (shutil.which(program) or "KATA_CI" in os.environ), reason=f"{program} is not installed"
    )


@cache
def best_confinement():
    return choosing.best_confinement([ROOT])


@cache
def under(name):
    """A parameter that skips its test where this confinement does not work, except under `.ci/run`."""
    why_not = "it needs Linux"
    if sys.platform == "linux" and "KATA_CI" not in os.environ:
        why_not = "it is not installed" if name == "bubblewrap" and not shutil.which("bwrap") else ""
        why_not = why_not or choosing.why_not(replace(best_confinement(), name=name))
    skip = pytest.mark.skipif(bool(why_not) and "KATA_CI" not in os.environ, reason=f"{name}: {why_not}")
    return pytest.param(name, marks=skip)


def kata_command(arguments):
    """As this machine's user would type it."""
    is_unconfined = arguments[:1] in [("ocen",), ("powtorz",)] and best_confinement() == Confinement()
    return [sys.executable, "-m", "kata", *map(str, arguments), *["--bez-piaskownicy"] * is_unconfined]


def make_work(folder, solved=(), **appended):
    """The stubs, with the `solved` tasks (or "all") taken from the solutions, and code appended to some modules."""
    shutil.copytree(ROOT / "zadania", folder, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    for task in [task.name for task in COURSE.tasks] if solved == "all" else solved:
        shutil.copy(ROOT / "rozwiazania" / f"{task}.py", folder)
    for task, code in appended.items():
        with (folder / f"{task}.py").open("a", encoding="utf-8") as module:
            module.write(f"\n\n{code}\n")
    return folder


def definition(step, body):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f"def {step}({STEPS[step].parameters}):\n{lines}"


def copy_course(folder, **replacements):
    """A checkout of its own. Each keyword is a limit or another number in kurs.toml to change."""
    ignored = shutil.ignore_patterns(".*", "__pycache__", "projekt", "dist", "uv.lock", "oryginal.csv")
    shutil.copytree(ROOT, folder, ignore=ignored)
    shutil.copy(ROOT / ".gitignore", folder)
    text = (folder / "kurs.toml").read_text("utf-8")
    for key, value in replacements.items():
        text = text.replace(f"\n{key} = ", f"\n{key} = {value} # ")
    (folder / "kurs.toml").write_text(text, "utf-8")
    return folder


def copy_sample(name, folder):
    return shutil.copytree(SAMPLES / name, folder, ignore=shutil.ignore_patterns("__pycache__"))


def new_python(folder):
    venv.create(folder, with_pip=True)
    return folder / ("Scripts" if os.name == "nt" else "bin")


def run(*command, cwd=ROOT, input="", **env):
    environment = os.environ | {"PYTHONIOENCODING": "utf-8", "COLUMNS": "120"} | env
    return subprocess.run(
        [str(part) for part in command],
        cwd=cwd,
        env=environment,
        input=input,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding=environment["PYTHONIOENCODING"],
        errors="replace",
        timeout=900,
        check=False,
    )


def run_pytest(tmp_path, *arguments, python=sys.executable, **options):
    """The finished process, with the score that it wrote as `.score`."""
    path = tmp_path / "wynik.json"
    path.unlink(missing_ok=True)
    done = run(python, "-m", "pytest", "-p", "no:cacheprovider", f"--wynik={path}", *arguments, **options)
    done.score = json.loads(path.read_text("utf-8")) if path.exists() else None
    return done


def run_kata(*arguments, **options):
    return run(*kata_command(arguments), **{"PYTHONPATH": str(ROOT)} | options)


def states(score):
    return {row["krok"]: row["stan"] for row in score["kroki"]}


def kinds(score):
    return {row["krok"]: row["rodzaj"] for row in score["kroki"]}


def wait_until(condition, process=None):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline and (process is None or process.poll() is None)
        time.sleep(0.02)


class Background:
    """`kata` left running, and killed at the end of the `with` block."""

    def __init__(self, *arguments, cwd=ROOT, installed=None):
        command = [installed / "kata", *arguments] if installed else kata_command(arguments)
        env = os.environ | {"PYTHONIOENCODING": "utf-8"} | ({} if installed else {"PYTHONPATH": str(ROOT)})
        self.process = subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self._lines = queue.SimpleQueue()
        threading.Thread(target=lambda: [self._lines.put(line) for line in self.process.stdout], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def wait_for(self, text):
        """What it printed since the last wait, up to the line with this text."""
        printed = ""
        while text not in printed:
            printed += self._lines.get(timeout=PATIENCE).decode()
        return printed

    def wait_until(self, condition):
        wait_until(condition, self.process)
