import html
import re
import signal
import sys

import psutil
import pytest

from kata.drzewa.scene import compare
from kata.drzewa.synthetic import generate
from tests.projekt.helpers import (
    COURSE,
    ORIGINAL,
    Background,
    copy_course,
    definition,
    make_work,
    needs_original,
    run_kata,
)


def report(tmp_path, *arguments, rows=None, **options):
    if rows:
        generate(rows, seed=3).to_csv(tmp_path / "t.csv", index=False)
        arguments = (*arguments, f"--dane={tmp_path / 't.csv'}")
    done = run_kata("pokaz", f"--do={tmp_path / 'r.html'}", *arguments, **options)
    assert done.returncode == 0, done.stdout
    return (tmp_path / "r.html").read_text("utf-8")


def parts(page):
    """The text of each step's place in the page."""
    pieces = re.split(r"<h3><code>(\w+)</code>", page)[1:]
    return {name: words(piece.split("<aside")[0]) for name, piece in zip(pieces[::2], pieces[1::2], strict=True)}


def evidence(page):
    """The text beside each question, by its heading."""
    asides = [words(aside) for aside in re.findall(r"<aside>.*?</aside>", page, re.DOTALL)]
    return {question.heading: text for question in COURSE.questions for text in asides if question.text in text}


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


@pytest.mark.slow
def test_a_step_that_does_not_work_is_shown_as_that_and_the_rest_is_shown(tmp_path):
    def on_the_whole_table(name, code):
        return f"dobra_{name} = {name}\n" + definition(
            name, f"if len(X) == 400:\n    {code}\nreturn dobra_{name}(X, y, cv, {{}})"
        )

    root = copy_course(tmp_path / "kurs", pokaz=4)
    work = make_work(
        root / "zadania",
        ["zadanie1", "zadanie3"],
        zadanie1=definition("odczytaj_korzen", "return '<script>alert(1)</script>', 1"),
        zadanie3=on_the_whole_table("ocen_alfy", "while True: pass").format("kandydaci"),
        zadanie2=definition("narysuj_drzewo", "raise NotImplementedError"),
    )
    (work / "odpowiedzi.md").write_text("## Zadanie 3\n<b>Nie</b>", "utf-8")
    page = report(tmp_path, "zadanie1", "zadanie2", "zadanie3", rows=500, cwd=root)
    shown = parts(page)
    assert "zgadzają się z drzewem" in shown["policz_podzial"] and "Wynik pnia" in shown["wytrenuj_pien"]
    assert "niezaliczony" in shown["odczytaj_korzen"] and "<script>alert(1)" in shown["odczytaj_korzen"]
    assert "nie jest jeszcze napisana" in shown["narysuj_drzewo"]
    assert "limit czasu (4 s)" in shown["ocen_alfy"] and "gdy zadziała ocen_alfy" in shown["wykres_alfy"]
    assert "<script>alert" not in page and "&lt;b&gt;Nie&lt;/b&gt;" in page and "ocen_boosting" not in shown
    beside = evidence(page)
    assert "kroku najlepsza_alfa pojawi się, gdy zadziała ocen_alfy" in beside["Zadanie 3"]
    assert "kroku narysuj_drzewo (zadanie2) pojawi się, gdy ten krok zadziała" in beside["Zadanie 2"]
    assert "kroku ranking_gini pokaże polecenie kata pokaz zadanie7" in beside["Pytanie 6"]


@pytest.mark.parametrize(
    ("lead", "says"),
    [(0.02, "lepiej od B. Różnica przekracza"), (-0.002, "gorzej od B. Różnica mieści się"), (1e-6, "wynik równy")],
)
def test_a_comparison_claims_no_more_than_its_numbers(lead, says):
    assert says in compare("A", "B", lead, deviation=0.005)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_stops_the_report_and_leaves_no_worker(tmp_path):
    work = make_work(tmp_path / "z", zadanie1=f"open({str(tmp_path / 'started')!r}, 'w')\nwhile True: pass")
    with Background("pokaz", f"--zadania={work}", f"--do={tmp_path / 'r.html'}") as command:
        command.wait_until((tmp_path / "started").exists)
        workers = psutil.Process(command.process.pid).children(recursive=True)
        command.process.send_signal(signal.SIGINT)
        assert command.process.wait() == 130
    assert workers and not any(worker.is_running() for worker in workers) and not (tmp_path / "r.html").exists()


@pytest.mark.slow
@needs_original
def test_the_original_table_gives_the_known_figures(tmp_path):
    shown = parts(report(tmp_path, "--rozwiazania", f"--dane={ORIGINAL}", "dodatek5", *"1234567"))
    known = {
        "odczytaj_korzen": ["Pregnancies <= 1.5"],
        "policz_podzial": ["0.4451", "0.0791", "0.4772", "0.1596"],
        "porownaj_glebokosci": ["2 4 2 0.8514", "4 16 4 0.8844", "6 54 6 0.8960", "None 579 19 0.8915"],
        "ocen_alfy": ["liściem ma dokładność 0.6656", "stoi 0.7305", "w 3 z 5 foldów"],
        "cena_prostoty": ["2 159 0.7763 4 566 0.8624 8 537 0.8889 16 449 0.9004 32 379 0.9079", "Mniej, bo 159"],
        "najlepsza_alfa": ["0.000354", "124 liście", "0.9088"],
        "przewaga_przycinania": ["0.8904"],
        "ocen_liczbe_drzew": ["50 0.9315", "100 0.9333", "200 0.9326"],
        "ocen_max_features": ["1 0.9326", "sqrt 0.9333", "None 0.9274"],
        "ranking_gini": ["szum_ciagly 0.0307", "szum_binarny 0.0047"],
        "wytrenuj_pien": ["0.776"],
        "porownaj_waznosci": ["permutacyjną -0.0007 i 0.0000"],
        "miejsca_szumu": ["miejsce 9, a binarny 10"],
    }
    assert {step: [figure for figure in known[step] if figure in shown[step]] for step in known} == known
    boosting = sorted(re.findall(r"(0\.\d+) (50|200) (0\.\d+)", shown["ocen_boosting"]))
    assert [float(score) for *_, score in boosting] == pytest.approx(
        [0.93, 0.897, 0.952, 0.945, 0.95, 0.948], abs=0.005
    )


@pytest.mark.slow
def test_evidence_that_fails_leaves_the_steps_own_view(tmp_path):
    body = "assert 'PatientID' not in X, 'numer pacjenta'\nreturn dobra(X, y, n_estimators)"
    code = "dobra = ranking_gini\n" + definition("ranking_gini", body)
    page = report(tmp_path, "zadanie7", f"--zadania={make_work(tmp_path / 'z', ['zadanie7'], zadanie7=code)}", rows=200)
    assert "szum_ciagly" in parts(page)["ranking_gini"] and "zajmuje miejsce" in parts(page)["miejsca_szumu"]
    assert re.search("Nie udało się przygotować.*numer pacjenta", evidence(page)["Pytanie 6"])


@pytest.mark.slow
def test_the_boundaries_are_those_of_the_students_own_forests(tmp_path):
    code = "dobra = ocen_liczbe_drzew\n" + definition(
        "ocen_liczbe_drzew", "return dobra(X, y if X.shape[1] != 2 or len(X) != 120 else 1 - y, cv, liczby_drzew)"
    )

    def boundaries(**changed):
        work = make_work(tmp_path / "z", ["zadanie4"], **changed)
        asides = re.findall(r"<aside>.*?</aside>", report(tmp_path, "zadanie4", f"--zadania={work}", rows=200), re.S)
        (aside,) = [aside for aside in asides if "Granica decyzyjna" in aside]
        return re.findall(r"<img[^>]*>", aside)

    right, again, inverted = boundaries(), boundaries(zadanie4="edited = True"), boundaries(zadanie4=code)
    assert len(right) == len(inverted) == 2 and right == again and not set(right) & set(inverted)


@pytest.mark.slow
def test_a_step_that_needs_two_folds_brings_its_evidence_too(tmp_path):
    body = "__import__('statistics').stdev(range(cv.get_n_splits()))\nreturn dobra(X, y, cv, liczby_drzew)"
    code = "dobra = ocen_liczbe_drzew\n" + definition("ocen_liczbe_drzew", body)
    work = make_work(tmp_path / "z", ["zadanie4"], zadanie4=code)
    beside = evidence(report(tmp_path, "zadanie4", f"--zadania={work}", rows=200))
    assert "dokładność poza próbką" in beside["Pytanie 1"] and "Las stu drzew" in beside["Pytanie 3"]


@pytest.mark.slow
def test_showing_one_task_keeps_the_others_on_that_page(tmp_path):
    work = make_work(tmp_path / "z", ["zadanie1", "zadanie3"])
    first = parts(report(tmp_path, "1", f"--zadania={work}", rows=200))
    both = parts(report(tmp_path, "zadanie3", f"--zadania={work}", rows=200))
    assert list(both) == [step.name for name in ("zadanie1", "zadanie3") for step in COURSE.task(name).steps]
    assert both["gini"] == first["gini"] and "nieczystość Giniego" in both["gini"]
    assert re.search(r"jednym liściem ma dokładność 0\.6\d+, .* w \d z 5 foldów", both["ocen_alfy"])
    make_work(work, ["zadanie1", "zadanie3"], zadanie1=definition("gini", "return 2"))
    assert "niezaliczony" in parts(report(tmp_path, "zadanie3", f"--zadania={work}", rows=200))["gini"]


@pytest.mark.slow
@pytest.mark.parametrize("kept", ["", "## Zadanie 2\n"])
def test_an_answer_without_its_heading_is_shown_and_not_called_missing(tmp_path, kept):
    work = make_work(tmp_path / "z")
    (work / "odpowiedzi.md").write_text(f"Drzewo ma <60> liści.\n\n{kept}", "utf-8")
    page = report(tmp_path, "zadanie3", f"--zadania={work}", rows=200)
    assert "Brak odpowiedzi" not in page and "nie udało się odczytać" in evidence(page)["Zadanie 3"]
    assert re.search("Przywróć nagłówki.*Drzewo ma <60> liści", words(page))
