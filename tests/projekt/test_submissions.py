import io
import os
import stat
import zipfile

import pytest

from kata.classroom.grader_files import write_files
from kata.classroom.submissions import find_submissions
from kata.course import BadInput
from tests.projekt.helpers import COURSE

MOODLE = "Osoba Żółta_17_assignsubmission_file"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def read(tmp_path, files, as_zip=False):
    write_files(tmp_path, {"prace": zipped(files)} if as_zip else {f"prace/{name}": files[name] for name in files})
    return {submission.name: submission.read(COURSE) for submission in find_submissions(tmp_path / "prace")}


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    ("name", "files"),
    [
        (
            "a",
            {"a/zadania/zadanie1.py": b"1", "a/kata/drzewa/views/zadanie2.py": b"", "a/conftest.py": b"", "s.csv": b""},
        ),
        ("a", {"a/repo-main/zadania/Zadanie1.PY": b"1", "a/repo-main/rozwiazania/zadanie2.py": b""}),
        ("a", {"a.zip": zipped({"zadania\\zadanie1.py": b"1", "__MACOSX/zadania/zadanie2.py": b""})}),
        ("a", {"grupa/a/zadanie1.py": b"1", "grupa/b/zadanie1.py": b"2"}),
        (MOODLE, {f"{MOODLE}/zadanie1.py": b"1"}),
        (MOODLE, {f"{MOODLE}_/praca.zip": zipped({"w.zip": zipped({"x/zadania/zadanie1.py": b"1"})})}),
        (MOODLE, {f"{MOODLE}_zadanie1.py": b"1"}),
    ],
    ids=["clone", "nested", "zip", "wrapped_class", "moodle", "moodle_zipped_twice", "moodle_flat"],
)
def test_every_layout_gives_the_same_files(tmp_path, name, files, as_zip):
    found, remarks = read(tmp_path, files, as_zip)[name]
    assert found == {"zadanie1.py": b"1"}
    assert len(remarks) == 1 and remarks[0].startswith("Brak plików: zadanie2.py")


def test_helpers_come_along_and_a_second_version_is_reported(tmp_path):
    files = {"a/zadania/zadanie1.py": b"1", "a/zadania/pomoc.py": b"2", "a/zadanie1.py": b"3", "a/odpowiedzi.md": b"4"}
    found, remarks = read(tmp_path, files)["a"]
    assert found == {"zadanie1.py": b"1", "pomoc.py": b"2", "odpowiedzi.md": b"4"}
    assert "Pominięto zadanie1.py: w pracy jest też inna wersja" in remarks[0]


def test_a_loose_module_among_the_submissions_is_not_passed_over_in_silence(tmp_path):
    found = read(tmp_path, {"a/zadanie1.py": b"1", "b_zadanie1.py": b"2"})
    assert list(found) == ["a", "b_zadanie1"] and "Brak plików: zadanie1.py" in found["b_zadanie1"][1][0]


def link_entry():
    entry = zipfile.ZipInfo("zadanie1.py")
    entry.external_attr = stat.S_IFLNK << 16
    return entry


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("zadanie1.py", lambda: b"#" * 1_000_001, "zadanie1.py: plik ma ponad 1 MB"),
        ("p.zip", lambda: zipped({"zadanie1.py": b"1", "zera": bytes(200_000_001)}), "ponad 200 MB"),
        ("p.zip", lambda: zipped({"../zadanie1.py": b"1"}), "wychodzi poza pracę"),
        ("p.zip", lambda: zipped({"/zadanie1.py": b"1"}), "wychodzi poza pracę"),
        ("p.zip", lambda: zipped({link_entry(): b"../b/zadanie1.py"}), "dowiązanie"),
        ("p.zip", lambda: zipped({"zadanie1.py": b"1"}, zipfile.ZIP_BZIP2), "kompresji"),
        ("p.zip", lambda: b"not a zip", "nie można użyć archiwum"),
        ("p.rar", lambda: b"", "tylko archiwa zip"),
    ],
)
def test_what_is_refused_is_named_and_the_rest_is_kept(tmp_path, name, content, says):
    found, remarks = read(tmp_path, {f"a/{name}": content(), "a/zadanie2.py": b"2"})["a"]
    assert found == {"zadanie2.py": b"2"} and says in remarks[0]


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
@pytest.mark.parametrize("link", ["a", "a/zadania", "a/zadania/zadanie1.py"])
def test_a_link_is_not_followed(tmp_path, link):
    (tmp_path / "prace" / link).parent.mkdir(parents=True)
    (tmp_path / "prace" / link).symlink_to(tmp_path / "prace" / link.replace("a", "b", 1))
    found, remarks = read(tmp_path, {"b/zadania/zadanie1.py": b"1"})["a"]
    assert found == {} and "dowiązanie" in remarks[0]


@pytest.mark.parametrize(
    ("files", "says"), [({"zadania/zadanie1.py": b""}, "jedną pracę"), ({"a.txt": b""}, "żadnej pracy")]
)
def test_what_is_no_class_is_refused(tmp_path, files, says):
    with pytest.raises(BadInput, match=says):
        read(tmp_path, files)
