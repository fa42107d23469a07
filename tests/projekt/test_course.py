"""kurs.toml, the stubs, the solutions, the tests and the lesson describe the same course."""

import ast
import json
import re
from importlib import import_module

import pytest

from kata.common.text import count, plain
from kata.course import BadInput, load_course
from tests.projekt.helpers import COURSE, ROOT, STEPS


def functions(path):
    return {node.name: node for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.FunctionDef)}


def test_the_points_add_up():
    assert [sum(step.points for step in task.steps) for task in COURSE.tasks] == [
        14,
        12,
        18,
        12,
        12,
        12,
        20,
        12,
        10,
        8,
        10,
        10,
    ]
    assert len(STEPS) == len(COURSE.steps) == 39


@pytest.mark.parametrize("task", COURSE.tasks, ids=lambda task: task.name)
def test_stubs_and_solutions_have_the_same_typed_signatures(task):
    stubs, solutions = (functions(ROOT / folder / f"{task.name}.py") for folder in ("zadania", "rozwiazania"))
    assert list(stubs) == list(solutions) == [step.name for step in task.steps]
    for name, stub in stubs.items():
        assert ast.dump(stub.args) == ast.dump(solutions[name].args)
        assert ast.dump(stub.returns) == ast.dump(solutions[name].returns)
        assert "Przykład" in ast.get_docstring(stub)


@pytest.mark.parametrize("step", COURSE.steps, ids=lambda step: step.name)
def test_a_step_has_three_hints_a_view_and_both_kinds_of_tests(step):
    assert len(set(step.hints)) == 3
    assert not any(re.search(r"\w[(\[]|=|\breturn\b", hint) for hint in step.hints), "a hint holds no code"
    assert callable(getattr(import_module(f"kata.drzewa.views.{step.task}"), step.name))
    for folder in ("jawne", "ukryte"):
        module = vars(import_module(f"tests.{folder}.test_{step.task}"))
        tests = {name: test.__code__ for name, test in module.items() if name.startswith("test_")}
        own = [name for name, code in tests.items() if step.name in code.co_varnames[: code.co_argcount]]
        assert own
        assert [name for name in tests if step.name in name and name not in own] == [], "-k would select these too"


def test_the_defining_properties_are_named_in_both_sets():
    for task, name in [
        ("zadanie1", "test_reczna_nieczystosc_rowna_sie_tree_impurity"),
        ("zadanie3", "test_wybrana_alfa_maksymalizuje_wynik_walidacji"),
        ("zadanie7", "test_szum_ciagly_wyprzedza_binarny_w_waznosci_giniego"),
    ]:
        assert all(hasattr(import_module(f"tests.{folder}.test_{task}"), name) for folder in ("jawne", "ukryte"))


def test_the_questions_stand_in_the_stub_and_the_lesson_points_to_every_task():
    stub = " ".join((ROOT / "zadania" / "odpowiedzi.md").read_text("utf-8").replace(">", "").split())
    assert [question for question in COURSE.questions if f"## {question.heading} {question.text}" not in stub] == []
    lesson = json.dumps(json.loads((ROOT / "lekcja" / "drzewa_i_lasy.ipynb").read_bytes()), ensure_ascii=False)
    assert [task.name for task in COURSE.tasks if f"pytest -k {task.name}" not in lesson] == []
    assert [
        question.heading
        for question in COURSE.questions
        if not question.task and f"**{question.heading}.** {question.text}" not in lesson.replace("`", "")
    ] == []


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("punkty = 7", "punkty = 7.5", "ocen_alfy"),
        ('"etykiety"', '"etykiety."', "kroku gini"),
        ("punkty = 7", "", "'punkty'"),
        ("[limity]", "[limity", "line 11"),
        ("punkty = 7", "punkt = 7", "za to 'punkt'"),
        ("dodatkowe = true", 'dodatkowe = "nie"', "true albo false"),
        ('"kata.drzewa"', '"kata.lasy"', "nie ma pakietu kata.lasy"),
    ],
)
def test_a_broken_course_file_is_explained(tmp_path, old, new, says):
    with pytest.raises(BadInput, match=says):
        edited_course(tmp_path, old, new)


def edited_course(tmp_path, old, new):
    (tmp_path / "kurs.toml").write_text((ROOT / "kurs.toml").read_text("utf-8").replace(old, new, 1), "utf-8")
    return load_course(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (
            "dodatkowe = true",
            "dodatkowy = true",
            "zadania.dodatek1.dodatkowy został pominięty. Czy chodzi o dodatkowe?",
        ),
        ("praca = 600", "prace = 600", "limity.prace został pominięty. Czy chodzi o praca?"),
        ('zadanie = "zadanie2"', 'zadanie = "zadnie2"', "wskazuje nieznane zadanie zadnie2"),
    ],
)
def test_an_unknown_key_is_a_warning_that_names_the_nearest_known_one(tmp_path, old, new, says):
    (warning,) = edited_course(tmp_path, old, new).warnings
    assert says in warning and COURSE.warnings == ()


def test_polish_plurals():
    forms = [count(number, "punkt", "punkty", "punktów") for number in (0, 1, 2, 5, 12, 22, 101, 113, 10_000)]
    assert forms[:6] == ["0 punktów", "1 punkt", "2 punkty", "5 punktów", "12 punktów", "22 punkty"]
    assert forms[6:] == ["101 punktów", "113 punktów", "10 000 punktów"]


def test_terminal_controls_are_spelled_out():
    assert plain("ż\x1b[2J\r\n\ra\ud800") == "ż\\x1b[2J\n\\ra\\ud800"
