"""The marking page, the class's page and the feedback in Chromium, with the exporter running."""

import re
import shutil
import threading
from contextlib import ExitStack

import pytest
from werkzeug.serving import make_server

from kata.course import Fault
from kata.teacher.files.folders import write_files
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.marking.app import make_app
from kata.teacher.marking.desk import Desk
from kata.teacher.marking.refreshing import refreshed
from tests.projekt import systems
from tests.projekt.helpers import PATIENCE, copy_sample, needs, run_kata, wait_until
from tests.projekt.ledgers import moodle, work
from tests.projekt.marking import GINI_FAILED, Marking

playwright = pytest.importorskip("playwright.sync_api")
playwright.expect.set_options(timeout=PATIENCE * 1000 / 4)
expect = playwright.expect
pytestmark = [pytest.mark.slow, needs("chromium")]

LAPTOP, PHONE = {"width": 1360, "height": 800}, {"width": 360, "height": 700}
on_both_screens = pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])


@pytest.fixture
def group(tmp_path):
    return Marking(tmp_path)


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_tab(browser, group):
    """The server starts with the first tab. A path with `.html` is an export, opened from the disk."""

    def start():
        desk, server = Desk(group.root, group.path), make_server("127.0.0.1", 0, None, threaded=True)
        server.app = make_app(desk, stack.enter_context(refreshed(desk)), "token", server.port)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        stack.callback(server.shutdown)
        homes.append(f"http://127.0.0.1:{server.port}/token/")

    def opened(path, screen=LAPTOP):
        if path.endswith(".html"):
            until_fresh(opened("prace"))
        if not homes:
            start()
        page = context.new_page()
        page.set_viewport_size(screen)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((group.path / path).as_uri() if path.endswith(".html") else homes[0] + path)
        return page if path.endswith(".html") else ready(page)

    errors, homes = [], []
    with ExitStack() as stack, browser.new_context() as context:
        yield opened
    assert errors == []


def ready(page):
    page.wait_for_selector("body.ready")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def until_saved(page):
    expect(page.locator("#saving")).to_have_text("Wszystko zapisane.")


def until_fresh(page):
    expect(page.locator("#exports")).to_have_text("Tabele i strony są aktualne.")


def line(page, position):
    return page.locator(f"[data-position='{position}']")


def of(page, work):
    return page.locator(f"[data-work='{work}']")


def add_answers(group, number, **changes):
    for each in range(number):
        group.hand_in(f"Osoba {each + 10}", f"Odpowiedź {each}.", **changes)


def test_a_question_is_marked_from_the_keyboard(group, open_tab):
    page = open_tab("pytanie/1")
    expect(page.locator(".status.unmarked")).to_have_count(4)
    press(page, "2", "Enter", *"Brawo", "Escape", "ArrowDown", *"0,5", "Control+d")
    until_saved(page)
    assert group.written() == ["Osoba 01;Zadanie 2;2;Brawo", "Osoba 02;Zadanie 2;2;", "Osoba 03;Zadanie 2;0,5;Brawo"]
    assert "3/4" in page.locator("nav [aria-current=page]").inner_text()
    expect(page.locator(".status.unmarked")).to_have_text("Nieoceniona")
    page.get_by_label("Ukryj nazwiska").check()
    press(page, "Shift+ArrowDown")
    page.locator("#comments").get_by_text("Brawo").click()
    assert "Osoba" not in page.inner_text("body")
    press(page, "ArrowRight", "1")
    page.wait_for_url("**/pytanie/2")
    assert group.written()[3:] == ["Osoba 04;Zadanie 2;;Brawo"]


def test_marks_typed_at_full_speed_reach_the_students_that_were_shown(group, open_tab):
    add_answers(group, 30)
    page, due = open_tab("pytanie/1"), {}
    order = page.locator(".entry").evaluate_all("all => all.map(entry => entry.dataset.work)")
    press(page, "ArrowDown")
    for number, name in enumerate(order[2:]):
        due[name] = ["0", "1", "2", "1,5", "0,25"][number % 5]
        press(page, *due[name], "ArrowDown")
    until_fresh(page)
    assert group.written() == [f"{name};Zadanie 2;{points};" for name, points in due.items()]
    assert group.column("za_odpowiedzi") == due | {"Osoba 01": "", "Osoba 02": ""}


def test_a_number_is_judged_whole_and_a_later_digit_corrects_it(group, open_tab):
    page = open_tab("pytanie/1")
    page.clock.set_fixed_time(0)
    press(page, "ArrowDown", *"0,5", "Escape")
    for slip in ("10", "15", "2,5", "120", "7"):
        press(page, *slip, "Escape")
        expect(page.locator("#notice")).to_contain_text(f"{slip} to więcej niż 2 pkt")
        until_saved(page)
        assert group.written() == ["Osoba 03;Zadanie 2;0,5;"]
    for second, keys, due in [(1, "1", "1"), (2, "0", "0"), (3, ",", "0"), (9, "5", "0,5")]:
        page.clock.set_fixed_time(second)
        press(page, keys)
        until_saved(page)
        assert group.written() == [f"Osoba 03;Zadanie 2;{due};"]


def test_an_arrow_in_the_points_field_goes_to_the_next_answer(group, open_tab):
    page = open_tab("pytanie/1")
    of(page, "Osoba 03").get_by_label("Punkty").click()
    press(page, "0", "ArrowDown", "2")
    until_saved(page)
    assert group.written() == ["Osoba 03;Zadanie 2;0;", "Osoba 04;Zadanie 2;2;"]


def test_a_row_whose_answer_has_scrolled_away_is_not_marked(group, open_tab):
    add_answers(group, 30)
    page = open_tab("pytanie/1")
    of(page, "Osoba 02").evaluate("row => { row.focus(); row.scrollIntoView(); }")
    press(page, "2")
    expect(page.locator("#notice")).to_contain_text("nie widać")
    assert group.written() == []


def test_a_comment_takes_several_lines(group, open_tab):
    page = open_tab("pytanie/1")
    press(page, "ArrowDown", "Enter")
    page.keyboard.type("Po pierwsze\njk 1 uj 2\n0")
    until_saved(page)
    assert group.written() == ['Osoba 03;Zadanie 2;;"Po pierwsze\njk 1 uj 2\n0"']


def test_text_typed_outside_a_field_changes_nothing(group, open_tab):
    group.type_by_hand("Osoba 01;Zadanie 2;1;")
    page = open_tab("pytanie/1")
    press(page, "Enter", *"Uwaga", "Escape", "ArrowDown", "1", "ArrowUp")
    until_saved(page)
    before = group.written()
    for text in ("2 błędy\n0 punktów, ok 1", "czy uczy się 2 razy", "k=2", "10 żółć 0"):
        page.keyboard.type(text)
        expect(page.locator("#notice")).to_contain_text("Piszesz poza polem")
        press(page, "Escape")
    until_saved(page)
    assert sorted(group.written()) == sorted(before)
    page = open_tab("praca?nazwa=Osoba 03")
    page.get_by_label("Wstrzymaj").check()
    page.keyboard.type("do wyjaśnienia")
    until_saved(page)
    assert group.written()[-1] == "Osoba 03;wstrzymaj;;"


@on_both_screens
def test_no_key_changes_an_answer_that_is_off_the_screen(group, open_tab, screen):
    add_answers(group, 30)
    page = open_tab("pytanie/1", screen)
    for field, keys in [(".entry", ["1", "Escape", "Enter", "2"]), ("[name=points]", ["1"]), ("textarea", ["1"])]:
        page.locator(field).first.focus()
        page.locator(".entry").first.scroll_into_view_if_needed()
        page.locator("main").evaluate("main => main.scrollTo(0, 1500)")
        press(page, *keys, "Escape")
        expect(page.locator("#notice")).to_contain_text("nie widać")
    page.keyboard.insert_text("wklejone")
    expect(page.locator("#model")).to_be_in_viewport()
    press(page, "ArrowDown", "2")
    until_saved(page)
    expect(page.locator(".current")).to_be_in_viewport()
    assert group.written() == [f"{page.locator('.current').get_attribute('data-work')};Zadanie 2;2;"]
    assert not group.written()[0].startswith("Osoba 0")


def test_a_long_answer_is_marked_while_its_beginning_is_read(group, open_tab):
    for name in ("Osoba 01", "Osoba 02"):
        group.hand_in(name, "Akapit.\n\n" * 80)
    page = open_tab("pytanie/1")
    expect(page.get_by_text("Akapit.").first).to_be_in_viewport()
    expect(page.locator("main.covered")).to_be_visible()
    press(page, "2")
    until_saved(page)
    assert group.written() == ["Osoba 01;Zadanie 2;2;", "Osoba 02;Zadanie 2;2;"]


def test_marking_together_shares_a_comment_only_when_asked(group, open_tab):
    group.type_by_hand("Osoba 02;Zadanie 2;;Osobisty")
    page = open_tab("pytanie/1")
    press(page, "1", "Enter", *"Inny", "Escape")
    until_saved(page)
    assert group.written() == ["Osoba 02;Zadanie 2;1;Osobisty", "Osoba 01;Zadanie 2;1;Inny"]
    page.locator(".current").get_by_text("Wszystkim").click()
    until_saved(page)
    assert group.written() == ['Osoba 02;Zadanie 2;1;"Osobisty\nInny"', "Osoba 01;Zadanie 2;1;Inny"]


def test_a_refused_mark_does_not_drop_its_comment(group, open_tab):
    page = open_tab("pytanie/1")
    of(page, "Osoba 03").get_by_label("Punkty").click()
    press(page, "7", "Enter", *"Zostaje", "Escape")
    expect(page.locator(".current .status")).to_contain_text("od 0 do 2 pkt")
    assert group.written() == ["Osoba 03;Zadanie 2;;Zostaje"]
    press(page, "1")
    until_saved(page)
    assert group.written() == ["Osoba 03;Zadanie 2;1;Zostaje"]


def test_every_change_is_undone_in_sight_and_by_name(group, open_tab):
    add_answers(group, 30)
    page, notice = open_tab("pytanie/1"), "#notice"
    press(page, "2", "ArrowDown", "1", "Escape", "0", "Enter", *"Uwaga", "Escape", *["ArrowDown"] * 20)
    until_saved(page)
    marked, third = group.written(), group.written()[2].partition(";")[0]
    press(page, "ArrowRight")
    page.wait_for_url("**/pytanie/2")
    for words in ("0 pkt, „Uwaga” → 0 pkt", "0 pkt → 1 pkt", "1 pkt → brak wpisu"):
        press(ready(page), "Control+z")
        expect(page.locator(notice)).to_have_text(f"Cofnięto. {third}, Zadanie 2: {words}.", use_inner_text=True)
        expect(of(page, third)).to_be_in_viewport()
    page.get_by_role("button", name="Cofnij").click()
    expect(page.locator(notice)).to_contain_text("Osoba 01, Osoba 02")
    until_saved(page)
    assert group.written() == []
    press(page, *["Control+y"] * 4)
    until_saved(page)
    assert group.written() == marked


def test_a_comment_survives_a_reload_and_a_second_tab(group, open_tab):
    first, second = open_tab("pytanie/1"), open_tab("pytanie/1")
    press(first, "ArrowDown", "Enter", *"Pierwsza")
    until_saved(ready(first.reload() and first))
    press(second, "ArrowDown", "Enter", *"Druga", "Escape")
    second.locator(".conflict").get_by_text("Pierwsza").wait_for()
    assert group.written() == ["Osoba 03;Zadanie 2;;Pierwsza"]
    assert second.locator(".current textarea").input_value() == "Druga"
    second.locator(".current .mine").click()
    until_saved(second)
    press(ready(first.reload() and first), "Control+z")
    expect(first.locator("#notice")).to_contain_text("zmieniono później")
    assert group.written() == ["Osoba 03;Zadanie 2;;Druga"]
    press(second, "Control+z")
    until_saved(second)
    assert group.written() == ["Osoba 03;Zadanie 2;;Pierwsza"]


def test_a_failed_save_is_shown_and_tried_again(group, open_tab, monkeypatch):
    def locked(*_):
        raise Fault("Plik jest otwarty w Excelu.")

    page = open_tab("pytanie/1")
    with monkeypatch.context() as patch:
        patch.setattr(ResultsFolder, "write", locked)
        press(page, "ArrowDown", "1")
        page.get_by_text("Nie zapisano. Plik jest otwarty").wait_for()
    until_saved(page)
    assert group.written() == ["Osoba 03;Zadanie 2;1;"]
    page.route("**/zapisz", lambda route: route.abort())
    press(page, "Escape", "2")
    page.get_by_text("Nie zapisano. Brak połączenia").wait_for()


def test_an_old_mark_can_be_confirmed_for_a_new_version_and_that_undone(group, open_tab):
    page = open_tab("pytanie/1")
    press(page, "ArrowDown", "1")
    until_saved(page)
    group.hand_in("Osoba 03", "Nowa odpowiedź.")
    page.get_by_text("Wczytaj stronę ponownie").click()
    page.locator("body.ready .outdated:visible button").click()
    until_fresh(page)
    assert group.column("razem")["Osoba 03"] == "101"
    press(page, "Control+z")
    expect(page.locator(".outdated:visible")).to_have_count(1)
    until_fresh(page)
    assert group.column("razem")["Osoba 03"] == "" and group.written() == ["Osoba 03;Zadanie 2;1;"]


def test_the_exports_follow_marks_and_settings_and_the_page_says_when_they_cannot(group, open_tab):
    page = open_tab("pytanie/1")
    until_fresh(page)
    press(page, "2")
    assert "aktualne" not in page.inner_text("#exports")
    until_fresh(page)
    assert group.column("stopien")["Osoba 01"] == "4,5"
    group.settle("za_odpowiedz = 2\nprogi = {zal = 50}")
    expect(page.locator("#changed")).to_be_visible()
    until_fresh(page)
    assert group.column("stopien")["Osoba 01"] == "zal"
    (group.path / "oceny.csv").unlink()
    wait_until((group.path / "oceny.csv").exists)
    (group.path / "usos.csv").mkdir()
    group.list_people("nr_albumu\n1")
    press(page, "Escape", "1")
    expect(page.locator("#fault")).to_contain_text("usos.csv")
    expect(page.locator("#exports")).to_contain_text("nieaktualne")
    (group.path / "usos.csv").rmdir()
    until_fresh(page)
    assert group.column("razem")["Osoba 01"] == "101"


def test_kata_ocen_runs_while_the_page_is_in_use(group, open_tab, tmp_path):
    group.root, group.path = copy_sample("napisy", tmp_path / "napisy"), tmp_path / "prawdziwe"
    settings = (group.root / "kurs.toml").read_text("utf-8")
    question = 'pytania = [{naglowek = "Pytanie 1", tresc = "Dlaczego?", punkty = 2}]'
    (group.root / "kurs.toml").write_text(settings.replace("pytania = []", question), "utf-8")
    people = [(number, f"Osoba {letter}", f"{letter}@x") for number, letter in enumerate("AB", 1)]
    write_files(tmp_path, {"arkusz.csv": systems.worksheet(people, maximum="7")})
    runs = []

    def grade(name, number, points):
        write_files(tmp_path / "prace", work(moodle(name, number), points, f"Bo {points}."))
        options = [f"--do={group.path}", f"--lista={tmp_path / 'arkusz.csv'}"]
        runs.append(run_kata("ocen", tmp_path / "prace", *options, cwd=group.root))

    grade("Osoba A", 1, 5)
    page, late = open_tab("pytanie/1"), threading.Thread(target=grade, args=("Osoba B", 2, 3))
    late.start()
    while late.is_alive():
        for key in "01":
            press(page, key, "Escape")
            until_saved(page)
    assert [done.returncode for done in runs] == [0, 0], runs[-1].stdout
    page.get_by_text("Wczytaj stronę ponownie").click()
    page.locator("body.ready").get_by_text("Bo 3.").click()
    press(page, "2")
    until_fresh(page)
    assert systems.moodle_imports((group.path / "moodle.csv").read_bytes()) == {1: 6, 2: 5}
    assert not (group.path / "kopie").exists()


def test_a_works_page_shows_its_grade_as_it_is_marked(group, open_tab):
    page = open_tab("")
    page.locator("article").get_by_text("Osoba 03").click()
    page.wait_for_selector("body.ready .code .hll")
    expect(page.locator("#standing")).to_contain_text("1 nieoceniona")
    for position, points in {
        "zadanie1/gini": "3",
        "zadanie1/wytrenuj_pien": "0",
        "korekta": "-10",
        "Zadanie 2": "1",
    }.items():
        line(page, position).get_by_label("Punkty").fill(points)
    page.get_by_label("Sprawdzone").check()
    expect(page.locator("#grades")).to_have_text("Stopień: 3,5. Wynik: 88 z 124 pkt")
    expect(page.locator("#points-1")).to_have_text("11 z 14 pkt")
    until_fresh(page)
    assert group.column("razem")["Osoba 03"] == "88" and page.locator("#changed").is_hidden()
    page.get_by_label("Wstrzymaj").check()
    line(page, "wstrzymaj").get_by_label("Powód").fill("Sekret 1")
    page.get_by_label("Notatka").fill("Sekret 2")
    expect(page.locator("#grades")).to_contain_text("Bez stopnia")
    until_fresh(page)
    assert group.written()[-2:] == ["Osoba 03;wstrzymaj;;Sekret 1", "Osoba 03;notatka;;Sekret 2"]
    assert "Sekret" not in (group.path / "prace" / "Osoba 03.html").read_text("utf-8")
    style = "entry => getComputedStyle(entry).borderTopStyle"
    assert [line(page, each).evaluate(style) for each in ("notatka", "korekta")] == ["dashed", "none"]


def test_the_attempt_the_owner_and_removal_are_chosen_on_the_page(group, open_tab):
    def reloading(action):
        with page.expect_navigation():
            action()
        until_fresh(ready(page))

    group.hand_in("Osoba 01", "Druga wersja.", number=2, results=GINI_FAILED)
    group.list_people("nr_albumu;email\n111;a@x\n222;b@x")
    page = open_tab("praca?nazwa=Osoba 01")
    reloading(lambda: page.get_by_label("Liczy się").select_option("1"))
    assert group.column("proba")["Osoba 01"] == "1" and "Przy czterech" in page.inner_text("main")
    page.locator(".owner input").fill("c@x")
    press(page, "Enter")
    expect(line(page, "osoba")).to_contain_text("„c@x” nie wskazuje jednej osoby")
    page.locator(".owner input").fill("a@x 222")
    reloading(lambda: press(page, "Enter"))
    of(page, "222").get_by_label("Punkty").fill("-50")
    line(page, "Zadanie 2").get_by_label("Punkty").fill("2")
    press(page, "Enter")
    until_fresh(page)
    usos = {"111": "4,5", "222": "2"}
    assert systems.usos_imports((group.path / "usos.csv").read_bytes()) == usos
    reloading(page.get_by_label("Usuń pracę").click)
    assert "Osoba 01" not in group.column("razem")
    expect(open_tab("prace").locator("h1:text('Usunięte') + ul")).to_contain_text("Osoba 01")
    reloading(lambda: press(page, "Control+z"))
    expect(page.locator("#notice")).to_contain_text("Cofnięto. Osoba 01, usunięcie pracy")
    assert systems.usos_imports((group.path / "usos.csv").read_bytes()) == usos


def test_both_pages_are_narrowed_to_a_folder_or_a_rosters_group(group, open_tab):
    add_answers(group, 2, lab_group="wtorek")
    group.list_people("praca;Grupa\nOsoba 03;lab 10\nOsoba 10;lab 2\nOsoba 04;lab 2")
    group.type_by_hand("Osoba 03;Zadanie 2;0;Z innej grupy")
    page = open_tab("pytanie/1")
    assert page.locator("#group option").all_inner_texts() == ["wszystkie", "lab 2", "lab 10", "wtorek"]
    page.get_by_label("Grupa").select_option("wtorek")
    expect(page.locator("body.ready .entry")).to_have_count(2)
    page.locator("#comments").get_by_text("Z innej grupy").click()
    press(page, "1")
    expect(page.locator("nav [aria-current=page]")).to_contain_text("1/2")
    press(page, "ArrowLeft")
    expect(page.locator("main td:first-child")).to_have_text(["Osoba 10", "Osoba 11"], use_inner_text=True)
    page = open_tab("grupa.html")
    page.get_by_label("Grupa").select_option(label="lab 2")
    assert set(page.locator("a[href^=prace]:visible").all_inner_texts()) == {"Osoba 04", "Osoba 10"}
    assert re.findall(r"Ocenione prace: \d", page.inner_text("body")) == ["Ocenione prace: 2"]
    page.get_by_label("Grupa").select_option(label="wszystkie")
    assert {"0 z 2 pkt", "nieoceniona"} <= set(page.locator("article small").all_inner_texts())


@on_both_screens
def test_every_page_fits_the_screen_and_draws_its_formulas(group, open_tab, screen):
    name = "Osoba 1234567890 o bardzo długiej nazwie"
    add_answers(group, 20)
    group.hand_in(name, "Za 5$ i 6$:\n$$\n\\frac{a}{b}\n- \\text{<img src=x>}\n$$")
    group.type_by_hand(f"{name};Zadanie 2;1,25;", f"{name};notatka;;{'uwaga ' * 50}")
    for path in ("prace", "pytanie/1", f"praca?nazwa={name}", f"prace/{name}.html", "grupa.html"):
        page = open_tab(path, screen)
        assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"], path
        if path != "prace":
            top, bottom = (page.locator(f"mfrac mi:text-is('{each}')").bounding_box() for each in "ab")
            assert top["y"] + top["height"] <= bottom["y"] and "Za 5$ i 6$" in page.inner_text("body")
            assert page.locator("img").count() == 0
    lines_of_numbers = """cells => cells.flatMap(cell => [...cell.childNodes])
        .filter(node => node.nodeType === Node.TEXT_NODE)
        .flatMap(node => [...node.data.matchAll(/[\\d,]+/g)].map(found => {
            const range = new Range();
            range.setStart(node, found.index);
            range.setEnd(node, found.index + found[0].length);
            return [found[0], range.getClientRects().length];
        }))"""
    numbers = page.locator(".works :is(td, a)").evaluate_all(lines_of_numbers)
    assert ["101,25", 1] in numbers and {lines for _, lines in numbers} == {1}
    page.locator(".answers").first.locator("article").nth(15).scroll_into_view_if_needed()
    expect(page.locator(".model h3").first).to_be_in_viewport()
