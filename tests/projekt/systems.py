"""Rosters as Moodle and USOS export them, and readers that follow those systems' importers."""

import csv
import io
import re
import zipfile

ENGLISH = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed,Last "
    "modified (grade),Feedback comments"
)
POLISH = (
    "identyfikator,Pełna nazwa,E-mail,Status,Grupa,Ocena,Maksymalna ocena,Ocena może być "
    "zmieniona,Ostatnia aktualizacja (ocena),Komentarz zwrotny"
)
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Stand,Gruppe,Bewertung,Bestwertung,Änderbar,Zuletzt geändert "
    "(Bewertung),Feedback"
)


def _csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def worksheet(people, header=ENGLISH, maximum="20.00", grades=(), comments=(), groups=(), statuses=(), locked=()):
    """`people` holds (participant's number, name, e-mail). From `grades` on, the arguments are by number."""
    word = "Uczestnik" if header == POLISH else "Participant "
    rows = [
        [
            f"{word}{n}",
            name,
            email,
            dict(statuses).get(n, "x"),
            dict(groups).get(n, ""),
            dict(grades).get(n, ""),
            maximum,
            ("Nie" if header == POLISH else "No") if n in locked else "Yes",
            "-",
            dict(comments).get(n, ""),
        ]
        for n, name, email in people
    ]
    return _csv([header.split(","), *rows]).encode("utf-8-sig")


def protocol(people):
    """`people` holds (student number, surname, first name, e-mail)."""
    header = ["os_id", "nr_albumu", "nr_karty_bibl", "nazwisko", "imie", "imie2", "email", "termin1_ocena"]
    rows = [[900 + n, number, "", last, first, "", email, ""] for n, (number, last, first, email) in enumerate(people)]
    return _csv([header, *rows], delimiter=";", quoting=csv.QUOTE_ALL).encode("cp1250")


def moodle_imports(content, header=ENGLISH):
    """The grades that it would store, by participant's number. A column of comments would change those."""
    names, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
    assert names == header.split(",")[:-1] and {len(row) for row in rows} == {len(names)}
    grades = {}
    for identifier, _, _, _, _, grade, maximum, _, modified in rows:
        number = int(re.search(r"\d+$", identifier)[0])
        assert modified == "-"
        if grade and 0 <= float(grade) <= float(maximum.replace(",", ".")):
            grades[number] = float(grade)
    return grades


def moodle_imports_files(content):
    pages = {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            _, number, subtype, kind, rest = name.split("_", 4)
            assert (subtype, kind, rest) == ("assignsubmission", "file", "ocena.html") and int(number) not in pages
            pages[int(number)] = archive.read(name).decode()
    return pages


def usos_imports(content):
    header, *rows = csv.reader(content.decode("ascii").splitlines(), delimiter=";")
    assert header == ["nr_albumu", "ocena"] and {grade for _, grade in rows} <= {"", "2", "3", "3,5", "4", "4,5", "5"}
    return dict(rows)


def grades_table(folder):
    content = (folder / "oceny.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfpraca;")
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines(), delimiter=";"))
