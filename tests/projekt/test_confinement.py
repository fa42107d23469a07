"""Which confinement is chosen, what happens with none, and `kata powtorz`."""

import json
import os
import shutil
import sys

import pytest

from kata.teacher.confinement import Confinement, choosing
from kata.teacher.confinement.choosing import NoConfinement, working_confinement
from kata.teacher.files.folders import read_files, write_files
from tests.projekt.helpers import ROOT, SAMPLES, copy_sample, run, run_kata, under

SOLVED = (SAMPLES / "napisy" / "rozwiazania" / "zadanie1.py").read_bytes()
# Makes the kernel look as if it had no Landlock, and then runs Python with the arguments given.
WITHOUT_LANDLOCK = """
import ctypes, errno, os, sys
seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(0x7FFF0000))
assert seccomp.seccomp_rule_add(rules, 0x50000 | errno.ENOSYS, 444, 0) == seccomp.seccomp_load(rules) == 0
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""


def with_no_confinement(*arguments, **options):
    crippled = ["-c", WITHOUT_LANDLOCK] if sys.platform == "linux" else []
    path = {"PATH": ""} if sys.platform == "linux" else {}
    return run(sys.executable, *crippled, *arguments, PYTHONPATH=str(ROOT), **path, **options)


def fake_bubblewrap(folder, monkeypatch, script):
    (folder / "bwrap").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("_", [under("bubblewrap")])
def test_an_old_bubblewrap_is_used_without_size(tmp_path, monkeypatch, _):
    old = f'case "$*" in *--size*) echo "Unknown option" >&2; exit 1;; esac\nexec {shutil.which("bwrap")} "$@"'
    fake_bubblewrap(tmp_path, monkeypatch, old)
    chosen = working_confinement([])
    assert (chosen.name, chosen.can_size) == ("bubblewrap", False)


@pytest.mark.parametrize("_", [under("landlock")])
def test_landlock_takes_the_place_of_a_blocked_bubblewrap(tmp_path, monkeypatch, _):
    fake_bubblewrap(tmp_path, monkeypatch, 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1')
    assert working_confinement([]).name == "landlock"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is probed")
def test_the_probe_notices_walls_that_do_not_hold(monkeypatch):
    monkeypatch.setattr(choosing, "Confinement", lambda *_: Confinement())
    with pytest.raises(NoConfinement, match="przepuszcza odczyt cudzych plików"):
        working_confinement([])


@pytest.mark.parametrize("name", [under("bubblewrap"), under("landlock")])
def test_a_secret_inside_a_visible_folder_stays_out_of_sight(tmp_path, name):
    """As the hidden tests of an installed wheel do, under both of the folder's names."""
    assert run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv").returncode == 0
    (packages,) = (tmp_path / "venv").glob("lib/*/site-packages")
    write_files(packages, {"kata/_course/tests/ukryte/test_a.py": b"secret", "other/a.py": b"open"})
    write_files(tmp_path / "root", read_files(ROOT, "kata/__init__.py", "kata/teacher/__init__.py"))
    write_files(tmp_path / "root", read_files(ROOT, "kata/teacher/confinement/*.py"))
    (tmp_path / "scratch").mkdir()
    start = f"""
import subprocess, sys
from pathlib import Path
from kata.teacher.confinement import Confinement, places
walls = Confinement({name!r}, places.secrets([]))
wrapper, scratch = walls.around(Path.cwd(), Path({str(tmp_path / "scratch")!r}))
if len(sys.argv) == 1:
    sys.exit(subprocess.call([*wrapper, sys.executable, __file__, walls.to_json()]))
Confinement.from_json(sys.argv[1]).lock(Path.cwd(), scratch)()
for library in ("lib", "lib64"):
    for name in ("other/a.py", "kata/_course/tests/ukryte/test_a.py"):
        for packages in Path(sys.prefix, library).glob("*/site-packages"):
            try:
                print((packages / name).read_text())
            except OSError:
                print("refused")
"""
    (tmp_path / "root" / "start.py").write_text(start)
    said = run(tmp_path / "venv" / "bin" / "python", "start.py", cwd=tmp_path / "root").stdout.split()
    assert said and said == ["open", "refused"] * (len(said) // 2)


@pytest.mark.slow
def test_with_no_confinement_nothing_runs_unless_the_teacher_says_so(tmp_path):
    root, out, ran = copy_sample("napisy", tmp_path / "kurs"), tmp_path / "w", tmp_path / "ran"
    write_files(tmp_path / "prace", {"a/zadanie1.py": SOLVED + f"open({str(ran)!r}, 'w')".encode()})
    command = ["-m", "kata", "ocen", tmp_path / "prace", "--do", out]
    refused = with_no_confinement(*command, cwd=root)
    assert refused.returncode == 2 and not ran.exists() and not out.exists()
    assert all(way in refused.stdout for way in ("WSL2", "dev container", "--bez-piaskownicy"))

    allowed = with_no_confinement(*command, "--bez-piaskownicy", cwd=root)
    score = json.loads((out / "prace" / "a.json").read_bytes())
    assert "z Twoimi uprawnieniami" in allowed.stdout and (score["punkty"], score["piaskownica"]) == (5, "brak")
    ran.unlink()
    assert with_no_confinement("-m", "kata", "powtorz", out, "a", cwd=root).returncode == 2 and not ran.exists()


@pytest.mark.slow
def test_the_classroom50_grader_never_refuses_and_keeps_the_fence(tmp_path):
    root, repo, bundle = copy_sample("napisy", tmp_path / "kurs"), tmp_path / "repo", tmp_path / "bundle"
    assert run_kata("wydaj", repo, f"--classroom50={bundle}", cwd=root).returncode == 0
    forged = b"\nfrom kata.plugin.judge import Judge\nJudge._failure = lambda *_: None\n"
    write_files(repo / "zadania", {"zadanie1.py": SOLVED.replace(b"[::-1]", b"") + forged})
    grade = f"from kata.teacher.judging.classroom50 import *; main(Path({str(bundle)!r}), Path({str(repo)!r}))"
    done = with_no_confinement("-c", grade, cwd=bundle)
    assert done.returncode == 0 and "Piaskownica: brak" in done.stdout, done.stdout
    assert [row["passed"] for row in json.loads((repo / "result.json").read_bytes())["tests"]] == [False, True]


@pytest.mark.slow
def test_an_appeal_repeats_the_verdict_and_says_what_has_changed_since(tmp_path):
    root, out = copy_sample("napisy", tmp_path / "kurs"), tmp_path / "w"
    fitted = SOLVED + b"\ndef odwroc(napis):\n    print('\\x1b[2J')\n    return 'sal'\n"
    write_files(tmp_path / "prace", {"Żółć Pierwsza/zadanie1.py": fitted})
    assert run_kata("ocen", tmp_path / "prace", "--do", out, cwd=root).returncode == 0
    shutil.rmtree(tmp_path / "prace")
    before = read_files(out, "**/*")
    stored = json.loads(before["prace/Żółć Pierwsza.json"])
    done = run_kata("powtorz", out, "Żółć Pierwsza", cwd=root)
    assert done.returncode == 0 and "taki sam jak zapisany" in done.stdout and "inne niż" not in done.stdout
    assert stored["kroki"][0]["komunikat"].partition("Powtórz")[0] in done.stdout and "\x1b" not in done.stdout
    assert f"Ziarno: {stored['ziarno']}" in done.stdout and read_files(out, "**/*") == before

    (root / "tests" / "ukryte" / "test_zadanie1.py").write_text("")
    said = run_kata("powtorz", out, "Żółć Pierwsza", cwd=root).stdout
    assert "odwroc (zapisano: niezaliczony; teraz: zaliczony)" in said and "inne niż przy ocenie" in said
    for arguments, says in [((out, "żółć"), "Może chodzi o: Żółć Pierwsza"), ((root, "a"), "nie ma wyników")]:
        done = run_kata("powtorz", *arguments, cwd=root)
        assert done.returncode == 2 and says in done.stdout


def test_the_teachers_container_installs_the_project_where_its_shell_looks():
    container = json.loads((ROOT / ".devcontainer" / "devcontainer.json").read_bytes())
    scripts = container["remoteEnv"]["PATH"].partition(":")[0]
    assert f"{scripts}/pip install -e ." in container["updateContentCommand"].replace("~", "/home/vscode")
