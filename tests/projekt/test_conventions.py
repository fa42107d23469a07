"""What this course promises beyond `kata zbadaj`, which asks it of no other exercise."""

import ast
import re
from importlib import import_module

import pytest

from kata.course.signatures import functions_in
from kata.drzewa import views
from kata.sources.notebooks import cells_of
from tests.projekt.helpers import COURSE, ROOT, STEPS


@pytest.mark.parametrize("task", COURSE.tasks, ids=lambda task: task.name)
def test_a_module_has_only_its_steps_in_their_order_typed_and_with_an_example(task):
    stubs, solutions = (functions_in(ROOT / folder / f"{task.name}.py") for folder in ("zadania", "rozwiazania"))
    assert list(stubs) == list(solutions) == [step.name for step in task.steps]
    for name, stub in stubs.items():
        assert ast.dump(stub.args) == ast.dump(solutions[name].args)
        assert ast.dump(stub.returns) == ast.dump(solutions[name].returns)
        assert "Przykład" in ast.get_docstring(stub)


@pytest.mark.parametrize("step", COURSE.steps, ids=lambda step: step.name)
def test_a_step_has_three_hints_that_hold_no_code(step):
    assert len(step.hints) == 3
    assert not any(re.search(r"\w[(\[]|=|\breturn\b", hint) for hint in step.hints)


@pytest.mark.parametrize("folder", ["jawne", "ukryte"])
def test_the_defining_properties_are_named_in_both_sets(folder):
    for task, name in [
        ("zadanie1", "test_reczna_nieczystosc_rowna_sie_tree_impurity"),
        ("zadanie3", "test_wybrana_alfa_maksymalizuje_wynik_walidacji"),
        ("zadanie7", "test_szum_ciagly_wyprzedza_binarny_w_waznosci_giniego"),
    ]:
        assert hasattr(import_module(f"tests.{folder}.test_{task}"), name)


def test_the_lesson_asks_each_question_that_belongs_to_no_task():
    lesson = "\n".join(cell.text for cell in cells_of((ROOT / "lekcja" / "drzewa_i_lasy.ipynb").read_bytes()))
    assert [
        each.heading for each in COURSE.questions if not each.task and each.text not in lesson.replace("`", "")
    ] == []


def test_every_question_has_evidence_from_a_main_task():
    assert list(views.EVIDENCE) == [question.heading for question in COURSE.questions]
    assert all(any(not STEPS[name].extra for name in steps) for steps in views.EVIDENCE.values())
