"""`kata przepytaj`: the replies that it takes, a session, and the sheets."""

import re
import shutil
from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kata.course import BadInput
from kata.drzewa.drill import KINDS
from kata.practice.drill import kinds_by_task
from kata.practice.drill.question import Kind, Question
from kata.practice.drill.replies import Mark, mark
from kata.practice.drill.sheets import write_sheets
from tests.projekt.helpers import COURSE, needs, run_kata
from tests.projekt.test_report import words


@pytest.mark.parametrize(
    ("answer", "expected", "replies"),
    [
        (Fraction(4, 9), Mark.RIGHT, ["4/9", " 8 / 18 ", "0,44", ".444", "0.4444444", "44%", "44,4\xa0%", "+0.445"]),
        (Fraction(4, 9), Mark.WRONG, ["", "0.45", "0.449", "11/25", "-4/9", "45%", "0,44%", "0.5", "0", "4"]),
        (Fraction(4, 9), Mark.NO_NUMBER, ["4/0", "nan", "1e999999999", "0,4,4", "cztery", "٤/٩", "9" * 900, "."]),
        (Fraction(4, 9), Mark.COARSE, ["0.4"]),
        (Fraction(4, 9), Mark.BARE_PERCENT, ["44", "44,4"]),
        (Fraction(3, 8), Mark.RIGHT, ["0.37", "0.38", "37.5%", "1,5/4"]),
        (Fraction(-1, 2), Mark.RIGHT, ["\N{MINUS SIGN}0,5", "-1/2", "-50%"]),
        (7, Mark.RIGHT, ["7", "7.", "7,0"]),
        (7, Mark.WRONG, ["7.001", "6", "7%"]),
        ("nie", Mark.RIGHT, ["B", "b)", " b. "]),
        ("nie", Mark.WRONG, ["a", ""]),
        ("nie", Mark.NO_OPTION, ["c", "ab", "2"]),
    ],
)
def test_a_reply_is_read_as_people_type_it(answer, expected, replies):
    question = Question("", answer, "", options=["tak", "nie"])
    assert {reply: mark(question, reply) for reply in replies} == dict.fromkeys(replies, expected)


@given(st.fractions(0, 1, max_denominator=500), st.integers(2, 8))
def test_a_rounded_answer_is_right_and_one_a_hundredth_off_is_not(answer, places):
    question = Question("", answer, "")
    for written in (f"{float(answer):.{places}f}".replace(".", ","), f"{float(answer):.{places - 2}%}", str(answer)):
        assert mark(question, written) is Mark.RIGHT
    assert mark(question, f"{float(answer) + 0.011:.{places}f}") is not Mark.RIGHT


def test_a_wrong_answer_gets_its_solution_and_its_kind_comes_back():
    rng, (first, second) = Random(5), [kind for kind in KINDS if kind.task == "zadanie3"]
    missed, *answered = (kind.make(rng) for kind in (first, second, first))
    replies = f"99\nnie wiem\n{answered[0].answer}\n{answered[1].answer}\n"
    done = run_kata("przepytaj", "3", "--ziarno=5", input=replies)
    shown = " ".join(done.stdout.split())
    assert done.returncode == 0 and f"{missed.solution} Lekcja, część „3. Przycinanie”" in shown
    assert "Podaj jedną liczbę" in shown and answered[1].text in shown and answered[1].solution not in shown
    assert shown.endswith("Dobre odpowiedzi: 2 z 3. Opanowane rodzaje pytań: 2 z 2.")


@pytest.mark.parametrize("replies", ["", "Koniec\n", "\ufeffkoniec\r\n", "co?"])
def test_the_drill_ends_cleanly_with_its_input(replies):
    done = run_kata("przepytaj", input=replies)
    assert done.returncode == 0 and "Dobre odpowiedzi: 0 z 0." in done.stdout


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["dodatek1"], "Są do: zadanie1"),
        (["--arkusze=0"], "od 1 do 500"),
        (["--ziarno=-1"], "liczbę całkowitą"),
        (["--do=a.html"], "razem z opcją --arkusze"),
        (["--arkusze=2", "--do=a.pdf"], "Podaj plik .html"),
    ],
)
def test_a_wrong_call_is_explained(arguments, says):
    done = run_kata("przepytaj", *arguments)
    assert done.returncode == 2 and says in done.stdout


def test_a_random_seed_stands_only_on_the_key_and_gives_the_same_sheets(tmp_path):
    def write(name, *options):
        done = run_kata("przepytaj", "--arkusze=3", f"--do={tmp_path / name}.html", *options)
        return done, *((tmp_path / f"{name}{ending}.html").read_text("utf-8") for ending in ("", "-klucz"))

    done, sheets, key = write("a")
    seed = re.search(r"ziarno (\d+)", key)[1]
    assert seed not in sheets + done.stdout and write("b", f"--ziarno={seed}")[1:] == (sheets, key)
    assert write("c")[1] != sheets
    refused, *kept = write("a")
    assert refused.returncode == 2 and "już istnieje" in refused.stdout and kept == [sheets, key]


@pytest.mark.parametrize("named", [[], *([task] for task in COURSE.tasks if not task.extra)], ids=lambda _: "")
def test_sheets_differ_in_their_numbers_alone_and_match_the_key(tmp_path, named):
    made = []

    def noted(kind):
        return Kind(kind.task, lambda rng: made.append((kind, kind.make(rng))) or made[-1][1])

    kinds = [list(map(noted, own)) for own in kinds_by_task(COURSE, named)]
    key = write_sheets(COURSE, kinds, 90, 1, tmp_path / "a.html").read_text("utf-8")
    sheets = list(map(words, (tmp_path / "a.html").read_text("utf-8").split('<section class="sheet">')[1:]))
    rows = [re.findall("<td>(.*?)</td>", row) for row in key.split("<tbody>")[1].split("</tr>")[:-1]]
    solutions = [list(map(words, re.findall("<li>.*?</li>", each))) for each in re.findall("<ol>.*", key)]
    assert len({sheet.partition("Imię")[2] for sheet in sheets}) == 90 and len(rows[0]) == (
        len(kinds[0]) if named else 7
    )
    assert all(a != b or a.isalpha() for one, other in pairwise(rows) for a, b in zip(one, other, strict=True))
    orders = set()
    for sheet, row, worked in zip(sheets, rows, solutions, strict=True):
        found = [
            next(kind for kind, q in made if (q.key, q.solution) == pair and q.text in sheet)
            for pair in zip(row, worked, strict=True)
        ]
        orders.add(tuple(found))
        assert not any(solution in sheet for solution in worked)
    assert len(orders) == 1


def test_more_sheets_than_variants_are_refused(tmp_path):
    coin = Kind("zadanie1", lambda rng: Question("", rng.randrange(2), ""))
    with pytest.raises(BadInput, match="różnych arkuszy: 2"):
        write_sheets(COURSE, [[coin]], 3, 0, tmp_path / "a.html")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@needs("chromium")
def test_each_sheet_prints_whole_on_one_a4_page(tmp_path):
    overflowing = """[...document.querySelectorAll(".sheet, .questions > div")].filter(
        box => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1).length"""
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.emulate_media(media="print")
        for seed in range(20):
            named = COURSE.tasks[: seed % 8] if seed % 2 else COURSE.tasks[7 - seed % 7 : 7]
            write_sheets(COURSE, kinds_by_task(COURSE, named), 3, seed, tmp_path / f"{seed}.html")
            page.goto((tmp_path / f"{seed}.html").as_uri())
            sizes = re.findall(rb"/MediaBox \[0 0 (\d+)\S* (\d+)", page.pdf(prefer_css_page_size=True))
            assert [(int(w), int(h)) for w, h in sizes] == [pytest.approx((595, 842), abs=1)] * 3
            assert page.evaluate(overflowing) == 0
