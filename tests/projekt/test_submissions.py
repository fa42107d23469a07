"""Whose files are whose, and which of them are graded. No student's code runs in these tests."""

import gzip
import os
import stat
import tarfile
import tracemalloc
import unicodedata
import zipfile
from contextlib import ExitStack, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.course import BadInput
from kata.sources.definitions import definitions
from kata.teacher.collecting.grouping import find_submissions
from kata.teacher.collecting.notebooks import from_notebook
from kata.teacher.collecting.reading import read_submission
from kata.teacher.files.folders import read_files, write_files
from tests.projekt.archives import notebook, tarred, with_a_password, zipped, zipped_without_the_flag
from tests.projekt.helpers import COURSE, ROOT, make_work, run_pytest

MOODLE = "Osoba Żółta_17_assignsubmission_file"
SOLVED, STUB = ((ROOT / folder / "zadanie1.py").read_bytes() for folder in ("rozwiazania", "zadania"))
OTHER = SOLVED.replace(b"return 0.0", b"return 0")
ENGINE = read_files(ROOT, "kata/**/*.py", "tests/jawne/*.py", "conftest.py", "lekcja/*.ipynb")


CALLS = b"def gini(etykiety): return f()\n"
HELPED = b"from pomoc import f\n" + CALLS


def versions(first, second):
    return {"v1/zadanie1.py": HELPED, "v1/pomoc.py": first, "v2/zadanie1.py": HELPED, "v2/pomoc.py": second}


def read(tmp_path, files, as_zip=False):
    write_files(tmp_path, {"prace": zipped(files)} if as_zip else {f"prace/{name}": files[name] for name in files})
    with ExitStack() as stack:
        found = find_submissions(tmp_path / "prace", COURSE, stack)
        return {submission.name: read_submission(submission, COURSE) for submission in found.submissions}


def flags(handed_in):
    return " ".join(remark.text for remark in handed_in.remarks if remark.flags)


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("a", {"a/zadania/zadanie1.py": SOLVED, "s.csv": b"", **under("a", ENGINE)}),
        ("a", {"a/repo-main/zadania/Zadanie1.PY": SOLVED}),
        ("a", {"a.zip": zipped({"zadania\\zadanie1.py": SOLVED, "__MACOSX/zadania/zadanie2.py": b""})}),
        ("a", {"a.tar.gz": tarred({"./zadania/zadanie1.py": SOLVED})}),
        ("a", {"a.tar": tarred({"zadanie1.py": SOLVED}, "w"), "b.tgz": tarred({"zadanie1.py": OTHER})}),
        ("a", {"a/kata/zadanie1.py": SOLVED}),
        ("a", {"a/kata/zadania/zadanie1.py": SOLVED, **under("a/kata", ENGINE)}),
        (".Nazwisko", {".Nazwisko/zadanie1.py": SOLVED, ".git/x.py": b""}),
        ("a", {"klasa/a/zadanie1.py": SOLVED, "klasa/b/zadanie1.py": OTHER, "klasa/c/zadanie1.py": OTHER}),
        (
            "a",
            {
                "grupa 1/a/zadanie1.py": SOLVED,
                "grupa 2/b/zadanie1.py": OTHER,
                "grupa 2/c.zip": zipped({}),
                "grupa 2/d.zip": b"",
            },
        ),
        ("a", {"wt/a/zadanie1.py": SOLVED, "wt/b/zadanie1.py": OTHER, "pt/c/x.py": b"", "pt/d/x.py": b""}),
        (MOODLE, {f"{MOODLE}/zadanie1.py": SOLVED}),
        (MOODLE, {f"{MOODLE}_/praca.zip": zipped({"w.zip": zipped({"x/zadania/zadanie1.py": SOLVED})})}),
        (MOODLE, {f"{MOODLE}_zadanie1.py": SOLVED}),
        (MOODLE, {"kurs-zadanie-12.zip": zipped({f"{MOODLE}/zadanie1.py": SOLVED})}),
        (MOODLE, {"wt/m.zip": zipped({f"{MOODLE}/zadanie1.py": SOLVED}), "b/zadanie1.py": OTHER}),
        ("Żółć", {"m.zip": zipped_without_the_flag({"Żółć/zadanie1.py": SOLVED, "b/x.py": b""}, "cp852")}),
        (
            "Żółć",
            {
                "m.zip": zipped_without_the_flag(
                    {unicodedata.normalize("NFD", "Żółć/zadanie1.py"): SOLVED, "b/x.py": b""}, "utf-8"
                )
            },
        ),
    ],
    ids=range(18),
)
def test_every_tidy_layout_gives_the_same_files_and_no_remark(tmp_path, name, files, as_zip):
    found = read(tmp_path, files, as_zip)[name]
    assert (found.files, found.remarks) == ({"zadanie1.py": SOLVED}, [])


@pytest.mark.parametrize(
    "path",
    [
        "zadania/zadanie1 (1).py",
        "zadania/zadanie1.py.txt",
        "zadania/Zadanie_1.py",
        "Nazwisko_zadanie1.py",
        "zadanie1.py",
    ],
)
def test_a_written_function_beats_a_stub_and_its_file_is_named(tmp_path, path):
    found = read(tmp_path, {"a/zadania/zadanie1.py": STUB, f"a/{path}": SOLVED})["a"]
    assert found.files["zadanie1.py"] == SOLVED and not flags(found) and path in found.remarks[0].text


@pytest.mark.parametrize(
    ("files", "graded", "says"),
    [
        ({"zadania/zadanie1.py": SOLVED, "zadanie1.py": OTHER}, SOLVED, "inna wersja jest w zadanie1.py"),
        ({"stare/zadanie1.py": OTHER, "nowe/zadanie1.py": SOLVED}, SOLVED, "inna wersja"),
        ({"zadania/zadanie1.py": STUB, "rozwiazania/zadanie1.py": SOLVED}, SOLVED, "wyciek"),
        ({"zadania/zadanie1.py": SOLVED + b"(", "kopia.py": SOLVED}, SOLVED + b"(", "inna wersja"),
        ({"zadania/zadanie1.py": SOLVED, "kopia.py": b"# copy\n" + SOLVED}, SOLVED, ""),
        ({"zadanie1.py": SOLVED, "dodatek1.py": b"def gini(p): return p"}, SOLVED, ""),
        (versions(b"def f(): return 1", b"def f(): return 2"), HELPED, "inna wersja jest w v2/pomoc.py"),
        (versions(b"def f(): return 1", b"def f():\n  return 1  # tak"), HELPED, ""),
        ({"zadanie1.py": CALLS + b"def f(): return 1", "kopia.py": CALLS + b"def f(): return 2"}, None, "inna wersja"),
    ],
    ids=range(9),
)
def test_only_a_real_doubt_about_the_version_is_flagged(tmp_path, files, graded, says):
    found = read(tmp_path, under("a", files) | {"b/zadanie1.py": SOLVED})["a"]
    assert found.files["zadanie1.py"] == (graded or files["zadanie1.py"])
    assert says in flags(found) and bool(says) == bool(flags(found))


def test_helpers_come_along(tmp_path):
    code = SOLVED + b"import wspolne\n"
    files = {
        "zadania/zadanie1.py": code,
        "zadania/pomoc/m.py": b"1",
        "wspolne.py": b"2",
        "setup.py": b"",
        "odpowiedzi.txt": b"3",
    }
    found = read(tmp_path, under("a", files))["a"]
    assert found.files == {"zadanie1.py": code, "pomoc/m.py": b"1", "wspolne.py": b"2", "odpowiedzi.md": b"3"}


def test_of_a_notebook_only_imports_definitions_and_literals_are_taken():
    code, _ = from_notebook(
        notebook(
            "%matplotlib inline\nimport math\nN = 1; X = open('x')",
            "def f(): return 1",
            "print(f(",
            "N = 2\ndef f():\n    return N\nf()",
        ),
        ["f"],
    )
    exec(code, names := {})
    assert names["f"]() == 2 and {"math", "N", "f"} == names.keys() - {"__builtins__"}


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(max_size=30), st.binary(max_size=30))
def test_any_text_beside_a_notebooks_function_leaves_it_found(junk, content):
    code, _ = from_notebook(notebook(junk, "def gini(etykiety):\n    return 1"), ["gini"])
    assert definitions(code, ["gini"]).written["gini"]
    with suppress(ValueError):
        from_notebook(content, [])


def test_nobody_vanishes_or_merges_unannounced(tmp_path):
    default = "Domyślna grupa_assignsubmission_file"
    files = {"A/zadanie1.py": SOLVED, "A.zip": zipped({"zadanie1.py": OTHER}), "b.ipynb": notebook(SOLVED.decode())}
    files |= {"c.7z": b"", "d.rar": b"", "e_zadanie1.py": SOLVED, "f/opis.txt": b"link"}
    found = read(tmp_path, files | {f"{default}_zadanie1.py": SOLVED, f"{default}_odpowiedzi.md": b"x"})
    assert {name: bool(flags(each)) for name, each in found.items()} == {
        **dict.fromkeys(["A", "A.zip", "c", "d", "f"], True),
        **dict.fromkeys([default, "b", "e_zadanie1"], False),
    }
    assert found["b"].from_notebooks[0] == "gini" and len(found[default].files) == 2


def link_entry():
    entry = zipfile.ZipInfo("zadanie1.py")
    entry.external_attr = stat.S_IFLNK << 16
    return entry


def tar_header(kind, size):
    info = tarfile.TarInfo("zadanie1.py")
    info.type, info.size = kind, size
    return gzip.compress(info.tobuf(tarfile.GNU_FORMAT) + bytes(10**6))


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("zadanie3.py", lambda: b"#" * 1_000_001, "zadanie3.py: plik ma ponad 1 MB"),
        ("n.ipynb", lambda: b" " * 20_000_001, "ponad 20 MB"),
        ("n.ipynb", lambda: b"[" * 10**5, "czytelny notatnik"),
        ("p.zip", lambda: zipped({"zadanie3.py": b"1", "zera": bytes(200_000_001)}), "ponad 200 MB"),
        ("p.tgz", lambda: tar_header(tarfile.REGTYPE, 10**11), "ponad 200 MB"),
        ("p.tgz", lambda: tar_header(tarfile.XHDTYPE, 10**9), "za duży nagłówek"),
        ("p.tgz", lambda: tar_header(tarfile.SYMTYPE, 0), "dowiązanie"),
        ("p.tar", lambda: tarred({"a.zip": zipped({"b.tgz": tarred({"c.zip": zipped({})})})}, "w"), "jedno w drugim"),
        ("p.zip", lambda: zipped({"../zadanie3.py": b"1"}), "wychodzi poza pracę"),
        ("p.tgz", lambda: tarred({"/zadanie3.py": b"1"}), "wychodzi poza pracę"),
        ("p.zip", lambda: zipped({link_entry(): b"../b/zadanie1.py"}), "dowiązanie"),
        ("p.zip", lambda: zipped({"zadanie3.py": b"1"}, zipfile.ZIP_BZIP2), "kompresji"),
        ("p.zip", lambda: with_a_password(zipped({"zadanie3.py": b"1"})), "hasłem). Poproś o zwykły zip"),
        ("p.zip", lambda: b"not a zip", "nie można użyć archiwum"),
        ("p.rar", lambda: b"", "Poproś o zwykły zip"),
    ],
)
def test_what_is_refused_is_flagged_in_little_memory_and_the_rest_is_kept(tmp_path, name, content, says):
    write_files(tmp_path / "prace", {f"a/{name}": content()})
    tracemalloc.start()
    found = read(tmp_path, {"a/zadanie1.py": SOLVED})["a"]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found.files == {"zadanie1.py": SOLVED} and says in flags(found) and peak < 10**7


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
@pytest.mark.parametrize("link", ["a", "a/zadania", "a/zadania/zadanie1.py"])
def test_a_link_is_not_followed(tmp_path, link):
    (tmp_path / "prace" / link).parent.mkdir(parents=True)
    (tmp_path / "prace" / link).symlink_to(tmp_path / "prace" / link.replace("a", "b", 1))
    found = read(tmp_path, {"b/zadania/zadanie1.py": SOLVED})["a"]
    assert found.files == {} and "dowiązanie" in flags(found)


@pytest.mark.parametrize(
    ("files", "says"), [({"zadania/zadanie1.py": b""}, "jedną pracę"), ({"a.txt": b""}, "żadnej pracy")]
)
def test_what_is_no_class_is_refused(tmp_path, files, says):
    with pytest.raises(BadInput, match=says):
        read(tmp_path, files)


@pytest.mark.slow
def test_the_student_hears_first_that_a_function_is_in_the_wrong_file(tmp_path):
    work = make_work(tmp_path / "zadania")
    (work / "zadanie1 (1).py").write_bytes(SOLVED)
    (work / "moje.ipynb").write_bytes(notebook("def glosuj(glosy):\n    return glosy"))
    done = run_pytest(tmp_path, f"--zadania={work}", "-k", "zadanie1")
    assert "gini jest w pliku zadania/zadanie1 (1).py. Przenieś ją do zadania/zadanie1.py." in done.stdout
    assert "glosuj jest w pliku zadania/moje.ipynb" in done.stdout and "Przenieś" in done.score["kroki"][0]["komunikat"]


@pytest.mark.parametrize("line", ["from zadania.zadanie1 import gini", "from numpy import *", "gini = cache(gini)"])
def test_a_later_import_or_assignment_does_not_hide_a_definition(line):
    assert definitions(f"def gini(etykiety):\n    return 0\n{line}".encode(), ["gini"]).written["gini"]
