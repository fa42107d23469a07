"""The hand-out in the students' tools: VS Code's settings, the guide's Jupyter command, and the guide's cell."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
import tomllib
from contextlib import contextmanager

import pytest

from kata.practice.notebook import sprawdz
from tests.projekt.helpers import COURSE, PATIENCE, definition, needs, run, run_kata, worth

LESSON = "lekcja/drzewa_i_lasy.ipynb"


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editors") / "moje ćwiczenie"
    assert run_kata("wydaj", folder).returncode == 0
    return folder


def settings(repo, name):
    return json.loads((repo / name).read_bytes())


def installed(module):
    """Under `.ci/run` a missing module fails the test instead of skipping it."""
    return __import__(module, fromlist=["_"]) if "KATA_CI" in os.environ else pytest.importorskip(module)


def lesson_links(repo):
    cells = [cell for cell in settings(repo, LESSON)["cells"] if cell["cell_type"] == "markdown"]
    return set(re.findall(r"\]\((?!https?:|#)([^)]+)\)", "".join(line for cell in cells for line in cell["source"])))


def test_the_container_installs_the_project_where_the_editor_looks_for_it(repo):
    container = settings(repo, ".devcontainer/devcontainer.json")
    editor, home = container["customizations"]["vscode"], f"/home/{container['remoteUser']}"
    scripts = editor["settings"]["python.defaultInterpreterPath"].removesuffix("/python")
    command = container["updateContentCommand"].replace("~", home)
    extra = re.search(rf"{scripts}/pip install -e '\.\[(\w+)\]'", command)[1]
    assert extra in tomllib.loads((repo / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert container["remoteEnv"]["PATH"].startswith(f"{scripts}:")
    assert editor["extensions"] == settings(repo, ".vscode/extensions.json")["recommendations"]
    assert settings(repo, ".vscode/launch.json")["configurations"]


def test_students_get_the_teachers_python(repo):
    version = ".".join(map(str, sys.version_info[:2]))
    assert settings(repo, ".devcontainer/devcontainer.json")["image"].endswith(f"/python:{version}")
    workflow = (repo / ".github/workflows/classroom.yml").read_text("utf-8")
    assert f'python-version: "{version}"' in workflow and f"pip-{version}-" in workflow


def test_every_link_of_the_lesson_has_its_file_in_the_hand_out(repo):
    links = lesson_links(repo)
    assert {f"../zadania/{task.name}.py" for task in COURSE.tasks if not task.extra} <= links
    assert [link for link in links if not (repo / "lekcja" / link).is_file()] == []


@pytest.mark.slow
def test_the_test_panel_lists_every_step_and_can_run_an_untouched_extra(repo):
    chosen = settings(repo, ".vscode/settings.json")
    assert chosen["python.testing.pytestEnabled"]
    command = [sys.executable, "-m", "pytest", *chosen["python.testing.pytestArgs"], f"--rootdir={repo}"]
    listed = run(*command, "--collect-only", "-q", cwd=repo)
    assert listed.returncode == 0 and all(f"[{step.name}" in listed.stdout for step in COURSE.steps)
    test = next(line for line in listed.stdout.splitlines() if "test_dodatek1.py::" in line)
    assert "1 failed" in run(*command, repo / test, cwd=repo).stdout


@contextmanager
def jupyter(repo, home):
    """Starts the guide's command, and yields the page that it would open in a browser."""
    command = shlex.split(re.search(r"jupyter lab [^`\n]+", (repo / "README.md").read_text("utf-8"))[0])
    offline = {
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "news_url": None,
        "extension_manager": "readonly",
    }
    tracker = home / "lab" / "user-settings" / "@jupyterlab" / "notebook-extension" / "tracker.jupyterlab-settings"
    tracker.parent.mkdir(parents=True)
    tracker.write_text('{"windowingMode": "none"}')  # or only the cells in sight have their links
    config = {"LabApp": offline, "ServerApp": {"allow_root": True, "ip": "127.0.0.1", "port": 0}}
    (home / "jupyter_server_config.json").write_text(json.dumps(config))
    env = os.environ | {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *command[2:], "--no-browser"], cwd=repo, env=env) as lab:
        try:
            deadline = time.monotonic() + PATIENCE
            while not (pages := [page for page in home.glob("*file-to-run*.html") if page.stat().st_size]):
                assert lab.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            yield re.search(r'href="(http[^"]+)"', pages[0].read_text("utf-8"))[1]
        finally:
            lab.terminate()


@pytest.mark.slow
@needs("chromium")
def test_every_link_of_the_lesson_opens_in_the_guides_jupyter(repo, tmp_path):
    installed("jupyterlab")
    with jupyter(repo, tmp_path) as address, installed("playwright.sync_api").sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(address)
        for link in sorted(lesson_links(repo)):
            path = link.removeprefix("../")
            page.locator("#jp-main-dock-panel .lm-TabBar-tab", has_text="drzewa_i_lasy").dispatch_event("click")
            page.locator(f'.jp-Notebook a[href*="/files/{path}"]').first.dispatch_event("click")
            words = re.search(r"\w[\w ]+", (repo / path).read_text("utf-8"))[0]
            page.locator(".jp-FileEditor:visible, .jp-MarkdownViewer:visible", has_text=words).wait_for()


@pytest.mark.slow
@pytest.mark.parametrize("folder", [".", "lekcja"])
def test_the_guides_cell_sees_a_saved_change_and_gives_the_verdict(repo, tmp_path, monkeypatch, folder):
    nbclient, nbformat = installed("nbclient"), installed("nbformat")
    repo = shutil.copytree(repo, tmp_path / "repo")
    cell = re.search(r"```python\n(.*?)```", (repo / "README.md").read_text("utf-8"), re.DOTALL)[1]
    module = repo / "zadania" / "zadanie1.py"
    stub = module.read_text("utf-8")
    module.write_text(stub + definition("gini", "return 7"), "utf-8")
    right = definition("gini", "return float(sum(p * (1 - p) for p in pd.Series(etykiety).value_counts(True)))")
    save = f"open({str(module)!r}, 'w', encoding='utf-8').write({stub + right!r})"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in (cell, save, cell)])

    (kernel := tmp_path / "kernels" / "guide").mkdir(parents=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": argv, "display_name": "guide", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(repo))  # what `pip install -e .` and `uv sync` do
    nbclient.execute(notebook, cwd=str(repo / folder), kernel_name="guide")

    before, _, after = (cell.outputs for cell in notebook.cells)
    assert re.search(r"gini: niezaliczony\n.*Otrzymano: +7", printed(before), re.DOTALL)
    assert f"gini: zaliczony ({worth('gini')}/{worth('gini')} pkt)" in printed(after)
    assert before[-1].data["text/plain"] == "7" and 0.4 < float(after[-1].data["text/plain"]) < 0.5


def printed(outputs):
    return "".join(output.get("text", "") for output in outputs)


def test_a_wrong_thing_to_check_is_explained(capsys):
    cell = {"__name__": "__main__"}
    exec("def gini(etykiety): ...", cell)
    for wrong, says in [(0.5, "bez nawiasów"), ("zadanie99", "Nie ma kroku"), (cell["gini"], "zadania/zadanie1.py")]:
        sprawdz(wrong)
        assert says in capsys.readouterr().out
