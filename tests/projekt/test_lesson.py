"""The committed lesson is complete, and what its prose claims is true on our table and on the original."""

import ast
import json
import os
import pickle
import re
import sys
from types import SimpleNamespace

import pytest
from filelock import FileLock
from sklearn.tree import DecisionTreeClassifier

from tests.projekt.helpers import ORIGINAL, ROOT

NOTEBOOK = ROOT / "lekcja" / "drzewa_i_lasy.ipynb"

# The notebook's variables that the claims are checked on.
RESULTS = """
    y_ucz y_test przyklady zyski zysk_pnia warianty na_dwoch_cechach X_skos y_skos schodki prosta plytkie sciezka
    kandydaci przycinanie ciecia pominiete niezgoda osobno razem las boosting porownanie straty waznosci modele
    osoba powody pien X_ucz X_test
"""


def code_cells(notebook):
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def assert_complete(cells):
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))
    for number, cell in enumerate(cells):
        source, outputs = "".join(cell["source"]), cell["outputs"]
        only_prepares = number == 0 or isinstance(ast.parse(source).body[-1], ast.FunctionDef)
        assert outputs or only_prepares, source
        assert not [out for out in outputs if out["output_type"] == "error" or out.get("name") == "stderr"], source
        assert sum("image/png" in out.get("data", {}) for out in outputs) == source.count("plt.show()"), source


def test_committed_notebook_has_every_output_and_no_error_or_warning():
    assert_complete(code_cells(json.loads(NOTEBOOK.read_text("utf-8"))))


def test_no_link_looks_like_code():
    prose = "".join(line for cell in json.loads(NOTEBOOK.read_text("utf-8"))["cells"] for line in cell["source"])
    links = re.findall(r"\[([^]]+)\]\((?:http|\.\./)", prose)
    assert len(links) > 10 and [link for link in links if "`" in link] == []


def test_committed_notebook_is_under_2_mb():
    assert NOTEBOOK.stat().st_size < 2_000_000


@pytest.fixture(scope="module", params=[None, ORIGINAL], ids=["ours", "original"])
def lesson(request, tmp_path_factory):
    """The notebook's cells and variables after a run on one table. The workers of one session share that run."""
    table, session = request.param, tmp_path_factory.getbasetemp()
    if table and not table.exists():
        pytest.skip(f"the original table is not at {table}")
    folder = (session.parent if "PYTEST_XDIST_WORKER" in os.environ else session) / f"lesson{request.param_index}"
    with FileLock(f"{folder}.lock"):
        if not (folder / "cells").exists():
            execute(table, folder)
    return SimpleNamespace(
        cells=json.loads((folder / "cells").read_bytes()), **pickle.loads((folder / "results").read_bytes())
    )


def execute(table, folder):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    pytest.importorskip("ipykernel")
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    cells = code_cells(notebook)
    assert cells[0].source.count("PLIK = None") == 1
    if table:
        cells[0].source = cells[0].source.replace("PLIK = None", f"PLIK = {str(table)!r}")
    save = f"""import pathlib, pickle
pathlib.Path("results").write_bytes(pickle.dumps({{name: globals()[name] for name in {RESULTS.split()}}}))"""
    notebook.cells.append(nbformat.v4.new_code_cell(save))

    # A kernel of our own, since an installed "python3" may belong to another interpreter.
    kernel = folder / "kernels" / "lesson" / "kernel.json"
    kernel.parent.mkdir(parents=True, exist_ok=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel.write_text(json.dumps({"argv": argv, "display_name": "lesson", "language": "python"}))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_PATH", str(folder))
        patch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
        patch.setenv("OMP_NUM_THREADS", "1")
        patch.delenv("MPLBACKEND", raising=False)
        nbclient.execute(notebook, cwd=str(folder), kernel_name="lesson")
    (folder / "cells").write_text(json.dumps(cells))


@pytest.mark.slow
class TestClaims:
    def test_runs_without_a_warning(self, lesson):
        assert_complete(lesson.cells)

    def test_split_keeps_the_share_of_diabetics(self, lesson):
        assert lesson.y_ucz.mean() == pytest.approx(lesson.y_test.mean(), abs=0.002)

    def test_root_is_nearly_as_mixed_as_two_classes_can_be(self, lesson):
        assert lesson.przyklady["gini"].tolist() == pytest.approx([0, 0.18, 0.445, 0.5], abs=0.001)

    def test_gain_has_a_clear_peak_and_the_stump_gains_at_least_that(self, lesson):
        assert lesson.zyski.max() > 2 * max(lesson.zyski[80], lesson.zyski[150])
        assert lesson.zysk_pnia >= lesson.zyski.max() - 1e-12

    def test_two_leaves_and_depth_one_make_the_same_split(self, lesson):
        by_depth = DecisionTreeClassifier(max_depth=1, random_state=42).fit(lesson.X_ucz, lesson.y_ucz).tree_
        assert by_depth.threshold.tolist() == lesson.pien.tree_.threshold.tolist()

    def test_scaling_changes_nothing_and_entropy_little(self, lesson):
        _, scaled, entropy = lesson.warianty["zgodnosc_z_gini"]
        assert scaled == 1
        assert entropy > 0.95
        plain, scaled, entropy = lesson.warianty["srednia_cv"]
        assert scaled == pytest.approx(plain, abs=0.001)
        assert entropy == pytest.approx(plain, abs=0.005)

    def test_unlimited_tree_is_nearly_perfect_in_training_and_no_better_in_validation(self, lesson):
        shallow, unlimited = lesson.na_dwoch_cechach.itertuples()
        assert unlimited.na_uczacym > 0.99
        assert unlimited.srednia_cv <= shallow.srednia_cv

    def test_diagonal_costs_a_tree_many_steps_and_regression_one_line(self, lesson):
        assert lesson.schodki.get_n_leaves() > 10
        assert lesson.prosta.score(lesson.X_skos, lesson.y_skos) > 0.98

    def test_shallow_tree_has_sibling_leaves_of_one_class(self, lesson):
        tree = lesson.plytkie.tree_
        leaf_class = {node: tree.value[node].argmax() for node, left in enumerate(tree.children_left) if left < 0}
        siblings = zip(tree.children_left, tree.children_right, strict=True)
        assert any(left in leaf_class and leaf_class[left] == leaf_class.get(right) for left, right in siblings)

    def test_twelve_candidates_crowd_at_small_alphas(self, lesson):
        assert len(lesson.kandydaci) == 12
        assert lesson.kandydaci[-2] < lesson.kandydaci[-1] / 10

    def test_dearer_leaves_are_fewer_more_mixed_and_fit_training_rows_worse(self, lesson):
        assert lesson.przycinanie["liczba_lisci"].is_monotonic_decreasing
        assert lesson.przycinanie["na_uczacym"].is_monotonic_decreasing
        assert lesson.sciezka.impurities.round(12).tolist() == sorted(lesson.sciezka.impurities.round(12))

    def test_first_candidate_removes_most_leaves_cheaply_and_last_leaves_the_root(self, lesson):
        unpruned, first, *_, last = lesson.przycinanie.itertuples()
        assert first.liczba_lisci < unpruned.liczba_lisci / 2
        assert unpruned.na_uczacym - first.na_uczacym < 0.05
        assert last.liczba_lisci == 1

    def test_hard_pruning_beats_no_pruning_and_cuts_more_selectively_than_depth(self, lesson):
        unpruned, by_depth, by_alpha = lesson.ciecia.itertuples()
        assert by_alpha.liczba_lisci < min(unpruned.liczba_lisci / 10, by_depth.liczba_lisci)
        assert by_alpha.glebokosc > by_depth.glebokosc
        assert by_alpha.srednia_cv > unpruned.srednia_cv
        assert by_alpha.srednia_cv >= by_depth.srednia_cv

    def test_bootstrap_leaves_out_37_percent_and_its_trees_disagree(self, lesson):
        assert sum(lesson.pominiete) / 50 == pytest.approx(0.37, abs=0.005)
        assert lesson.niezgoda > 0.1

    def test_vote_beats_the_best_tree_and_first_trees_add_most(self, lesson):
        assert lesson.razem[50] > lesson.osobno.max()
        assert lesson.razem[10] - lesson.razem[1] > 2 * abs(lesson.razem[50] - lesson.razem[10])

    def test_forest_draws_two_features_and_clearly_beats_the_tree(self, lesson):
        tree, forest, _ = lesson.porownanie.itertuples()
        assert lesson.las.estimators_[0].max_features_ == 2
        assert forest.srednia_cv - tree.srednia_cv > max(0.03, 3 * lesson.porownanie["odchylenie_cv"].max())

    def test_boosting_is_at_least_as_good_as_the_forest(self, lesson):
        _, forest, boosting = lesson.porownanie["srednia_cv"]
        assert boosting >= forest

    def test_faster_boosting_peaks_sooner_and_then_overfits(self, lesson):
        for loss in lesson.straty.values():
            assert loss["uczenie"].iloc[::10].round(3).is_monotonic_decreasing
        slow, medium, fast = (loss["walidacja"] for loss in lesson.straty.values())
        assert fast.idxmin() < medium.idxmin() < slow.idxmin() == len(slow)
        assert fast.iloc[-1] > 1.5 * fast.min()

    def test_importances_share_a_top_three_and_gini_is_flatter(self, lesson):
        gini, permutation = lesson.waznosci["gini"], lesson.waznosci["permutacyjna"]
        assert set(gini.nlargest(3).index) == set(permutation.nlargest(3).index)
        assert gini.std() / gini.mean() < permutation.std() / permutation.mean()
        assert permutation.min() < 0.01
        assert gini[permutation.idxmin()] > 0.03

    def test_ensembles_are_more_accurate_and_hundreds_of_times_larger(self, lesson):
        stump, shallow, forest, boosting = lesson.modele.itertuples()
        assert 1 - lesson.y_ucz.mean() < stump.srednia_cv < shallow.srednia_cv < forest.srednia_cv - 0.03
        assert 200 * shallow.liczba_lisci < boosting.liczba_lisci < forest.liczba_lisci / 10

    def test_patient_is_diabetic_by_three_conditions_or_a_hundred_corrections(self, lesson):
        assert lesson.plytkie.predict(lesson.osoba).tolist() == [1]
        assert len(lesson.powody) == 3
        assert lesson.boosting.n_iter_ == 100

    def test_ensembles_win_most_disputes_with_the_shallow_tree(self, lesson):
        for model in (lesson.las, lesson.boosting):
            answers = model.predict(lesson.X_test)
            assert (answers == lesson.y_test)[answers != lesson.plytkie.predict(lesson.X_test)].mean() > 0.5
