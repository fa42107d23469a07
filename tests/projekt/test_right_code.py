"""What stands beside a right function costs it nothing."""

import pytest

from kata.teacher.collecting.notebooks import from_notebook, from_script
from kata.teacher.files.folders import write_files
from kata.teacher.judging.imports import with_optional_imports
from tests.projekt.archives import notebook
from tests.projekt.helpers import COURSE, ROOT, make_work, run_kata, run_pytest, worth
from tests.projekt.systems import grades_table

GINI = "def gini(etykiety):\n    return math.sqrt(0.25)\n"
SOLVED, STUB = ((ROOT / folder / "zadanie1.py").read_bytes() for folder in ("rozwiazania", "zadania"))


def gini_of(code):
    exec(code, names := {})
    return names["gini"]([])


@pytest.mark.parametrize(
    "cell",
    [
        "import math\nmath.sqrt?",
        "!pip install a \\\n    b\nimport math",
        "x = !ls\nimport math",
        "pip install a\nimport math",
        "try:\n    import math\nexcept ImportError:\n    !pip install math",
        "import math\nX = open('x')\ndef ocen(model, X=X): pass",
        "%%time\nimport math",
        "\n%%writefile zadanie1.py\nimport math",
        "import math\nif False:\n    %cd ..\ny = 7 \\\n  % 2",
        f"import math\n{GINI.replace('    return', '    !echo $etykiety' + chr(10) + '    return')}",
    ],
)
def test_a_line_of_ipython_costs_only_itself(cell):
    code, lost = from_notebook(notebook(GINI, cell), ["gini"])
    assert gini_of(code) == 0.5 and not lost


@pytest.mark.parametrize("line", ["!pip install a", "%matplotlib inline", "get_ipython().system('ls')"])
def test_so_it_does_in_an_exported_script(line):
    assert gini_of(from_script(f"{line}\r\nimport math\n{GINI}".encode())) == 0.5
    assert from_script(broken := f"{line}\n(".encode()) == broken
    assert from_script(sound := b"x = (7\n% 2)") == sound


@pytest.mark.parametrize(
    "imports",
    [
        "import math\nimport nie_ma as sns",
        "import nie_ma.drive, math",
        "import math; from os import nie_ma; x = 'ż'",
        "import math\nfrom math import (\n    pi,\n    nie_ma,\n)  # tak\nN = pi",
        "\ufeffimport nie_ma\r\nimport math",
        "from nie_ma import *\nimport math",
        "import math\nif True:\n    import nie_ma",
        "import math, nie_ma\ndef rysuj():\n    nie_ma.heatmap()",
    ],
)
def test_an_import_that_no_graded_code_uses_may_fail(imports):
    stubs = "".join(f"def {step.name}(): raise NotImplementedError\n" for step in COURSE.tasks[0].steps[1:])
    code = f"{imports}\n{GINI}{stubs}".encode()
    changed = with_optional_imports(COURSE, {"zadanie1.py": code})["zadanie1.py"]
    assert gini_of(changed) == 0.5 and changed.count(b"\n") == code.count(b"\n")


@pytest.mark.parametrize(
    "files",
    [
        {"zadanie1.py": f"import nie_ma as math\n{GINI}"},
        {"zadanie1.py": "import nie_ma\ndef f(): return nie_ma.x\ndef gini(etykiety): return f()"},
        {"zadanie1.py": f"from nie_ma import *\n{GINI}"},
        {"zadanie1.py": "def gini(etykiety): raise NotImplementedError\nfrom nie_ma import *"},
        {"zadanie1.py": "def gini(etykiety): raise NotImplementedError\nfrom nie_ma import gini"},
        {"pomoc.py": "import nie_ma\ndef f(): return nie_ma.x", "zadanie1.py": "from zadania.pomoc import f"},
    ],
    ids=range(6),
)
def test_one_that_it_uses_still_fails_in_its_own_words(files):
    first, *_ = with_optional_imports(COURSE, {name: code.encode() for name, code in files.items()}).values()
    with pytest.raises(ModuleNotFoundError, match="nie_ma"):
        exec(first, {})


@pytest.mark.slow
def test_right_code_gets_its_points(tmp_path):
    cells = ["from google.colab import drive\nimport seaborn_x as sns", "drive.mount('x')", SOLVED.decode()]
    works = {
        "a/zadania/zadanie1.py": SOLVED + STUB,
        "b/praca.ipynb": notebook(*cells, "np.unique?\ndef rysuj(): sns.heatmap()", STUB.decode()),
        "c/zadanie1.py": b"from sklearn.externals import six\n" + SOLVED,
        "d/zadanie1.py": b"import seaborn_x\nseaborn_x.set()\n" + SOLVED,
    }
    write_files(tmp_path / "prace", works)
    assert run_kata("ocen", tmp_path / "prace", "--do", tmp_path / "wyniki").returncode == 0
    rows = [(row["punkty"], row["do_sprawdzenia"]) for row in grades_table(tmp_path / "wyniki")]
    assert rows == [*[(str(worth("zadanie1")), "")] * 3, ("0", "tak")]


@pytest.mark.slow
def test_the_student_hears_that_a_stub_hides_their_function(tmp_path):
    work = make_work(tmp_path / "zadania")
    (work / "zadanie1.py").write_bytes(GINI.encode() + b"def gini(etykiety):\n    raise NotImplementedError")
    done = run_pytest(tmp_path, f"--zadania={work}", "-k", "zadanie1 and gini")
    assert "szablon z wiersza 3 zasłania Twoją" in " ".join(done.stdout.split())
    assert "zasłania" in done.score["kroki"][0]["komunikat"]
