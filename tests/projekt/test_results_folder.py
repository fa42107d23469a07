"""`kata ocen` again and again into one folder, on the small exercise."""

import json
import shutil

import pytest

from kata.course import load_course
from kata.teacher.files.folders import write_files
from kata.teacher.judging.digest import verdict_digest
from tests.projekt.archives import zipped_without_the_flag
from tests.projekt.helpers import FROZEN, ROOT, SAMPLES, copy_course, copy_sample, run_kata, run_pytest
from tests.projekt.systems import grades_table

SOLVED = (SAMPLES / "napisy" / "rozwiazania" / "zadanie1.py").read_bytes()
HALF = SOLVED.replace(b"[::-1]", b"")


@pytest.fixture
def grade(tmp_path):
    """Grades these files as a whole download. The printed text is then in `grade.said`."""
    root = copy_sample("napisy", tmp_path / "kurs")
    shutil.rmtree(root / "rozwiazania")

    def run(files, *options, status=0):
        shutil.rmtree(tmp_path / "prace", ignore_errors=True)
        write_files(tmp_path / "prace", files)
        done = run_kata("ocen", tmp_path / "prace", "--do", tmp_path / "w", *options, cwd=root)
        run.said = done.stdout
        assert done.returncode == status, done.stdout
        return {row["praca"]: (row["punkty"], row["do_sprawdzenia"]) for row in grades_table(tmp_path / "w")}

    return run


@pytest.mark.slow
def test_the_folder_only_gains(tmp_path, grade):
    out, roster = tmp_path / "w", tmp_path / "l.csv"
    roster.write_text("praca\na\nb\nc")
    assert grade({"a/wszystko.py": SOLVED, "b/zadanie1.py": HALF}, "--lista", roster)["b"] == ("3", "")
    roster.unlink()
    seed = (out / "ziarno.txt").read_text()
    (out / "ziarno.txt").write_text("")
    late = {"c/zadanie1.py": SOLVED + b"import seaborn_x\nseaborn_x.set()"}
    assert grade(late) == {"a": ("5", ""), "b": ("3", ""), "c": ("0", "tak")}
    assert "seaborn_x" in grade.said.partition("Do sprawdzenia")[2] and (out / "ziarno.txt").read_text() == seed
    appeal = run_pytest(
        tmp_path, f"--zadania={out / 'pliki' / 'a' / 'zadania'}", f"--ziarno={seed.strip()}", cwd=tmp_path / "kurs"
    )
    assert appeal.score["punkty"] == 5

    write_files(out / "poprawki" / "c", {"zadanie1.py": SOLVED})
    assert grade({"b/zadanie1.py": HALF})["c"] == ("5", "") and "c: z 0 na 5" in grade.said
    assert "poprawione przez" in (out / "prace" / "c.html").read_text("utf-8")
    assert grade({"c/zadanie1.py": HALF})["c"] == ("5", "tak") and "po poprawce" in grade.said
    assert grade({"c/zadanie1.py": HALF})["c"] == ("5", "tak") and "Oceniam" not in grade.said
    shutil.rmtree(out / "poprawki")
    (out / "reczne.csv").write_text("praca;pozycja;punkty\na;usun;")
    assert grade({"b/zadanie1.py": HALF}) == {"a": ("", ""), "b": ("3", ""), "c": ("3", "")}
    assert not (out / "prace" / "a.html").exists() and not (out / "pliki" / "a").exists()

    with (tmp_path / "kurs" / "tests" / "jawne" / "test_zadanie1.py").open("a") as tests:
        tests.write("def test_nowy(policz_samogloski):\n    assert policz_samogloski('A').wartosc == 1")
    assert grade({"b/zadanie1.py": HALF})["c"] == ("0", "") and "b: z 3 na 0" in grade.said
    (out / "reczne.csv").write_text("praca;pozycja;punkty\nnikt;korekta;1")
    assert "d" not in grade({"d/zadanie1.py": SOLVED}, status=2) and not (out / "pliki" / "d").exists()


def test_only_what_can_alter_a_verdict_regrades(tmp_path):
    root = copy_course(tmp_path / "kurs")

    def regrades(file, old, new):
        before = verdict_digest(load_course(root), None)
        text = (root / file).read_text("utf-8")
        assert old in text
        (root / file).write_text(text.replace(old, new, 1), "utf-8")
        return verdict_digest(load_course(root), None) != before

    assert not regrades("kurs.toml", "Zajrzyj", "Sięgnij") and not regrades("kurs.toml", "\npunkty = ", "\npunkty = 1")
    assert not regrades("kurs.toml", "# [oceny]\n# za_odpowiedz = 0", "[oceny]\nza_odpowiedz = 1")
    assert not regrades("dane/README.md", "Dane", "Tabela") and not regrades(
        "kata/drzewa/views/zadanie1.py", "Pień", "X"
    )
    assert not regrades("tests/jawne/test_zadanie1.py", "import pytest", "import pytest  # x")
    assert regrades("kurs.toml", "krok = 20", "krok = 21") and regrades("dane/diabetes.csv", ",0\n", ",1\n")
    assert regrades("tests/jawne/test_zadanie1.py", "0.375", "0.5") and regrades(
        "kata/drzewa/modele.py", "0.025", "0.03"
    )


@pytest.mark.slow
def test_a_folder_of_release_1_keeps_its_rows_pages_and_roster(tmp_path):
    out = shutil.copytree(SAMPLES / "v1" / "wyniki", tmp_path / "w")
    garbled = "Żółć".encode("cp852").decode("cp437")
    score = json.loads((out / "prace" / "a.json").read_bytes()) | {"praca": garbled}
    (out / "prace" / "garbled.json").write_text(json.dumps(score))
    (out / "prace" / "garbled.html").write_text("old")
    page, root = (out / "prace" / "b.html").read_bytes(), copy_course(tmp_path / "kurs")
    shutil.rmtree(root / "rozwiazania")
    shutil.copy(FROZEN.root / "kurs.toml", root)
    solved = (ROOT / "rozwiazania" / "zadanie1.py").read_bytes()
    (tmp_path / "p.zip").write_bytes(
        zipped_without_the_flag({"Żółć/zadanie1.py": solved, "c/zadanie1.py": solved}, "cp852")
    )
    assert run_kata("ocen", tmp_path / "p.zip", "--do", out, cwd=root).returncode == 0
    rows = [(row["praca"], row["e-mail"][:2], row["punkty"]) for row in grades_table(out)]
    assert rows == [("a", "a@", "14"), ("b", "b@", "14"), ("c", "c@", "14"), ("Żółć", "BR", "14")]
    assert (out / "prace" / "b.html").read_bytes() == page and not (out / "prace" / "garbled.html").exists()

    (out / "reczne.csv").write_text("praca;pozycja;punkty\nb;korekta;50")
    assert run_kata("ocen", tmp_path / "p.zip", "--do", out, cwd=root).returncode == 0
    assert "Stopień: 3,5" in (out / "prace" / "b.html").read_text("utf-8")
    assert (out / "pliki" / "b" / "strona-1.0.0.html").read_bytes() == page


@pytest.mark.slow
def test_a_folder_of_format_2_keeps_its_grades_marks_and_cleared_flags(tmp_path, grade):
    out = shutil.copytree(SAMPLES / "v2" / "wyniki", tmp_path / "w")
    before = grades_table(out)
    assert [row["razem"] for row in before] == ["5", "4", "3", ""]
    grade({"a/zadanie1.py": (out / "pliki" / "a" / "zadania" / "zadanie1.py").read_bytes()})
    no_commit = dict.fromkeys(["commit", "oddano", "spoznienie"], "")
    assert grades_table(out) == [row | no_commit | {"proba": "1" if row["punkty"] else ""} for row in before]


@pytest.mark.slow
def test_code_may_write_into_a_folder_of_its_own(tmp_path, grade):
    saves = b"\nfrom pathlib import Path\nopen('wyniki/t.csv', 'w')\n(Path('wykresy') / 'a.txt').touch()"
    assert grade({"a/zadanie1.py": SOLVED + saves}) == {"a": ("5", "")}
