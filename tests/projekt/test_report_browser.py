"""The page of `kata pokaz` in Chromium, on a desktop and on a phone."""

import base64
import html
import re
import shutil
from functools import cache

import pytest

from tests.projekt.helpers import COURSE, definition, make_work, needs
from tests.projekt.test_report import evidence, parts, report

pytestmark = [pytest.mark.slow, needs("chromium")]

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True},
}
WIDE_TABLE = "|" + "odchylenie_cv|" * 8 + "\n|" + "-|" * 8
ANSWER = f"## Zadanie 3\n**Nie**, bo:\n\n- `liście`\n- <img src=x onerror='window.ran = 1'>\n\n{WIDE_TABLE}\n"
BROKEN = "glosuj"
OPEN = ".viewer:popover-open"
LAYOUT = """svg => {
    document.body.innerHTML = svg;
    const sheet = document.querySelector("svg").getBoundingClientRect();
    const place = element => {
        const box = element.getBoundingClientRect();
        return {x: box.x - sheet.x, y: box.y - sheet.y, width: box.width, height: box.height};
    };
    return [...document.querySelectorAll("g[id^=text_]:has(path)")].map(node =>
        ({box: place(node.querySelector("path")), lines: [...node.querySelectorAll("text")].map(place)}));
}"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    failure = "raise ValueError('<script>window.ran = 1</script>' + 'ż' * 150)"
    work = make_work(folder / "z", "all", dodatek2=definition(BROKEN, failure))
    (work / "odpowiedzi.md").write_text(ANSWER, "utf-8")
    report(folder, f"--zadania={work}", rows=600)
    return folder / "r.html"


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(params=SCREENS)
def page(request, browser, path):
    page, trouble = browser.new_page(**SCREENS[request.param]), []
    page.on("request", lambda request: request.url.startswith(("data:", "file:")) or trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert trouble == []


@cache
def nodes_of(source, browser):
    """Each node's box and lines, as the browser lays them out."""
    with browser.new_page() as blank:
        return blank.evaluate(LAYOUT, base64.b64decode(source.split(",")[1]).decode())


class Viewer:
    """The tree of depth 6, enlarged from the keyboard."""

    def __init__(self, page):
        self.page, self.stage, self.picture = page, page.locator(f"{OPEN} .stage"), page.locator(f"{OPEN} .stage img")
        self.opener = page.get_by_role("button", name="Powiększ: max_depth=6")
        self.opener.press("Enter")
        page.locator(f"{OPEN} .stage img[style*=width]").wait_for()
        self.nodes = nodes_of(self.picture.get_attribute("src"), page.context.browser)
        self.root = min(self.nodes, key=lambda node: node["box"]["y"])

    @property
    def scale(self):
        return self.picture.evaluate("image => image.width / image.naturalWidth")

    def on_screen(self, node):
        corner, box = self.picture.bounding_box(), {name: value * self.scale for name, value in node["box"].items()}
        return box | {"x": box["x"] + corner["x"], "y": box["y"] + corner["y"]}

    def shows(self, node):
        return is_inside(self.on_screen(node), self.stage.bounding_box())

    def gesture(self, *steps):
        """Each step has a point for each finger. A desktop has the mouse in place of one finger."""
        if len(steps[0]) == 1 and not self.page.evaluate("navigator.maxTouchPoints"):
            self.page.mouse.move(*steps[0][0])
            self.page.mouse.down()
            self.page.mouse.move(*steps[-1][0])
            self.page.mouse.up()
            return
        session = self.page.context.new_cdp_session(self.page)
        for kind, points in zip(("touchStart", "touchMove", "touchEnd"), (*steps, ()), strict=True):
            fingers = [{"x": x, "y": y} for x, y in points]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def is_inside(inner, outer):
    return all(
        outer[start] <= inner[start] and inner[start] + inner[size] <= outer[start] + outer[size] + 1
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_every_step_and_question_has_something_to_show(path):
    shown, beside = parts(path.read_text("utf-8")), evidence(path.read_text("utf-8"))
    assert list(shown) == [step.name for step in COURSE.steps]
    lacking = [
        step for step, text in shown.items() if re.search(r"niezaliczony|nie powiódł|gdy zadziała|^\S+ \S+ pkt$", text)
    ]
    assert lacking == [BROKEN]
    assert [text for text in beside.values() if re.search("Nie udało|Materiał z", text)] == []
    expected = {
        "Zadanie 2": "Zobacz wyniki kroków narysuj_drzewo",
        "Zadanie 3": "ccp_alpha=",
        "Zadanie 4": "bez przycinania.*przycięte drzewo.*Las z jednego drzewa",
        "Zadanie 5": "Zobacz wyniki kroków ocen_max_features",
        "Zadanie 6": "Zobacz wyniki kroków ocen_boosting",
        "Zadanie 7": "Zobacz wyniki kroków dodaj_szum",
        "Pytanie 1": "poza próbką 1 0.* 100 ",
        "Pytanie 2": "Las, któremu.*Boosting o tempie",
        "Pytanie 3": "Jedno drzewo Las stu drzew",
        "Pytanie 4": r"obok kopii .* kopia \d",
        "Pytanie 5": "głębokości do 4.*Najlepszy boosting.*Zobacz wyniki kroków cena_prostoty",
        "Pytanie 6": r"PatientID 0\.\d+ \(\d\.\) 0\.\d+ \(\d\.\)",
    }
    assert [q.heading for q in COURSE.questions if not re.search(expected[q.heading], beside[q.heading])] == []


def test_the_page_fits_the_screen_and_its_pictures_and_links_work(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 21
    assert page.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")


def test_all_of_a_failure_can_be_read(page):
    failure = page.locator(f"#dodatek2-{BROKEN} pre")
    assert "ż" * 50 in failure.inner_text() and failure.evaluate("pre => pre.scrollWidth <= pre.clientWidth")


def test_an_answer_is_rendered_and_no_other_script_runs(page):
    answer = page.locator("#zadanie3 .answer")
    assert answer.locator("strong, li code").all_inner_texts() == ["Nie", "liście"] and "<img" in answer.inner_text()
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None


def test_a_tree_opens_on_its_root_with_letters_clear_of_the_borders(page):
    viewer = Viewer(page)
    assert viewer.shows(viewer.root) and len(viewer.nodes) > 30
    assert all(is_inside(line, node["box"]) for node in viewer.nodes for line in node["lines"])
    assert min(line["height"] for node in viewer.nodes for line in node["lines"]) * viewer.scale >= 14


def test_dragging_reaches_the_farthest_node(page):
    viewer = Viewer(page)
    node = max(viewer.nodes, key=lambda node: node["box"]["x"])
    assert not viewer.shows(node)
    for _ in range(40):
        box = viewer.on_screen(node)
        if viewer.shows(node):
            break
        across, down = (max(-250, min(250, way)) for way in (box["x"] - 60, box["y"] - 250))
        viewer.gesture([(180 + across / 2, 280 + down / 2)], [(180 - across / 2, 280 - down / 2)])
    assert viewer.shows(node)


def test_the_controls_zoom_and_stay_put(page):
    viewer, buttons = Viewer(page), page.locator(f"{OPEN} button").all()
    places, scales = [button.bounding_box() for button in buttons], []
    assert all(is_inside(place, {"x": 0, "y": 0, **page.viewport_size}) for place in places)
    for name in ("Przybliż", "Oddal", "Całość", "Początek"):
        page.get_by_role("button", name=name, exact=True).click()
        scales.append(viewer.scale)
        assert [button.bounding_box() for button in buttons] == places and viewer.shows(viewer.root)
        assert name != "Całość" or is_inside(viewer.picture.bounding_box(), viewer.stage.bounding_box())
    assert [scales[0], scales[1], scales[3]] == pytest.approx([1.5, 1, 1], abs=0.01)
    page.get_by_role("button", name="Zamknij").click()
    assert not viewer.stage.is_visible()


def test_two_fingers_zoom(page):
    viewer = Viewer(page)
    viewer.gesture([(130, 300), (230, 300)], [(80, 300), (280, 300)])
    page.wait_for_function("image => image.width > 1.9 * image.naturalWidth", arg=viewer.picture.element_handle())


def test_the_keyboard_moves_zooms_and_closes(page):
    viewer = Viewer(page)
    first = viewer.picture.bounding_box()
    for key in ("ArrowRight", "ArrowDown"):
        page.keyboard.press(key)
    moved = viewer.picture.bounding_box()
    assert moved["x"] < first["x"] and moved["y"] < first["y"]
    page.keyboard.press("+")
    assert viewer.scale > 1.4
    page.keyboard.press("Home")
    assert viewer.picture.bounding_box() == first
    page.keyboard.press("Escape")
    assert not viewer.stage.is_visible() and viewer.opener.evaluate("button => button === document.activeElement")


def test_back_closes_the_figure_and_closing_leaves_no_step_in_the_history(page):
    page.get_by_role("link", name="zadanie2", exact=True).click()
    page.get_by_role("button", name="Powiększ: max_depth=6").evaluate("button => button.scrollIntoView()")
    place, viewer = page.evaluate("scrollY"), Viewer(page)
    page.go_back()
    viewer.stage.wait_for(state="hidden")
    assert page.url.endswith("r.html") and page.evaluate("scrollY") == place
    Viewer(page)
    page.get_by_role("button", name="Zamknij").click()
    page.wait_for_function("() => history.state === null")
    assert page.evaluate("navigation.currentEntry.index") == 1  # where the link has led


def test_the_map_shows_the_place_and_leads_to_any_other(page):
    viewer, overview, frame = Viewer(page), page.locator(f"{OPEN} .map"), page.locator(f"{OPEN} .map i")
    leaf = max(viewer.nodes, key=lambda node: node["box"]["x"])
    whole, shrink = overview.bounding_box(), overview.bounding_box()["width"] / viewer.picture.bounding_box()["width"]
    x, y = (shrink * (leaf["box"][start] + leaf["box"][size] / 2) for start, size in (("x", "width"), ("y", "height")))
    before = frame.bounding_box()
    overview.click(position={"x": x, "y": y})
    page.wait_for_function("([i, x]) => i.getBoundingClientRect().x > x", arg=[frame.element_handle(), before["x"]])
    assert viewer.shows(leaf)
    assert is_inside({"x": whole["x"] + x, "y": whole["y"] + y, "width": 0, "height": 0}, frame.bounding_box())


def test_a_tree_opens_on_its_root_where_no_script_runs(browser, path):
    """As JupyterLab shows a page."""
    with browser.new_page(**SCREENS["desktop"]) as page:
        source = html.escape(path.read_text("utf-8"))
        page.set_content(f'<iframe sandbox="allow-same-origin" width=900 height=600 srcdoc="{source}"></iframe>')
        frame = page.frame_locator("iframe")
        frame.get_by_role("button", name="Powiększ: max_depth=6").click()
        picture, stage = (frame.locator(f"{OPEN} {part}") for part in (".stage img", ".stage"))
        root = min(nodes_of(picture.get_attribute("src"), browser), key=lambda node: node["box"]["y"])["box"]
        corner = picture.bounding_box()
        assert corner["width"] > 2000 and frame.locator(f"{OPEN} button:visible").all_inner_texts() == ["Zamknij"]
        assert is_inside(root | {"x": root["x"] + corner["x"], "y": root["y"] + corner["y"]}, stage.bounding_box())
        frame.get_by_role("button", name="Zamknij").click()
        assert not stage.is_visible()
