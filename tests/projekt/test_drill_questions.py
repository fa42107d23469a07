"""Each kind of question is read as a student sees it, and solved again by scikit-learn or by enumeration."""

import math
import re
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from random import Random

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import GradientBoostingRegressor, RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.tree import DecisionTreeClassifier

from kata.drzewa.drill import KINDS
from tests.projekt.helpers import COURSE, ROOT

SEEDS = 100


def numbers(text):
    return [float(each) if "." in each else int(each) for each in re.findall(r"\d+(?:\.\d+)?", text)]


def stump(*sides):
    """Fitted on one feature that parts the sides, each of which is a list of its classes' sizes."""
    rows = np.array(
        [(at, label) for at, side in enumerate(sides) for label, size in enumerate(side) for _ in range(size)]
    )
    return DecisionTreeClassifier().fit(rows[:, :1], rows[:, 1]).tree_


def gain(*sides):
    return stump(*sides).compute_feature_importances(normalize=False)[0]


def only_best(scores):
    first, second, *_ = sorted(scores.values(), reverse=True)
    assert first - second > 0.005, "a tie"
    return max(scores, key=scores.get)


def impurity_of_a_node(question):
    assert sum(question.table[1]) == numbers(question.text)[0]
    return stump(question.table[1]).impurity[0]


def gain_of_a_split(question):
    return gain(*(row[1:] for row in question.table[1:]))


def better_split(question):
    splits = {name: list(map(numbers, sides)) for name, *sides in question.table[1:]}
    assert len({tuple(np.sum(sides, axis=0)) for sides in splits.values()}) == 1, "the same people"
    return only_best({name: gain(*sides) for name, sides in splits.items()})


def way_through_a_tree(question):
    patient = {name: int(value) for name, value in re.findall(r"(\w+) (\d+)[,.]", question.text)}
    splits = re.findall(r"(\w+) <= (\d+)", question.drawing)
    leaves = list(map(numbers, re.findall(r"\[.*?]", question.drawing)))
    root, *below = (patient[name] <= int(threshold) for name, threshold in splits)
    reached = [root == first and below[not first] == second for first, second in product([True, False], repeat=2)]
    healthy, ill = leaves[reached.index(True)]
    assert len(set(map(tuple, leaves))) == 4
    return ill / (healthy + ill)


def least_depth(question):
    depths = [0]
    while len(depths) < numbers(question.text)[0]:
        depths += [depths.pop(0) + 1] * 2
    return max(depths)


def surviving_subtree(question):
    (_, *leaves), (_, *impurities), (alpha,) = *question.table, numbers(question.text)
    return only_best({n: -float(impurity) - alpha * n for n, impurity in zip(leaves, impurities, strict=True)})


def price_of_a_branch(question):
    leaves, below, cut = numbers(question.text)
    (alpha,) = [n / 1000 for n in range(500) if math.isclose(below + n / 1000 * leaves, cut + n / 1000)]
    return alpha


def left_out_of_a_sample(question):
    rows, draws, row = numbers(question.text)
    return np.mean([row not in sample for sample in product(range(1, rows + 1), repeat=draws)])


def vote_of_three(question):
    chances = np.array(numbers(question.text))
    return sum(np.where(hits, chances, 1 - chances).prod() for hits in product([0, 1], repeat=3) if sum(hits) >= 2)


def strongest_in_the_root(question):
    (features,) = numbers(question.text)
    drawn = DecisionTreeClassifier(max_features="sqrt").fit(np.eye(2, features), [0, 1]).max_features_
    return 1 - math.comb(features - 1, drawn) / math.comb(features, drawn)


def second_in_the_root(question):
    features, drawn = numbers(question.text)
    return np.mean([min(draw) == 1 for draw in combinations(range(features), drawn)])


class Guesses(DummyRegressor):
    def predict(self, X):
        return self.constant


def boosted(labels, guesses, rate, trees):
    """The rows cannot be told apart, so they share a leaf."""
    start, X = Guesses(constant=np.array(guesses, float)), np.zeros((len(labels), 1))
    return GradientBoostingRegressor(init=start, learning_rate=rate, n_estimators=trees).fit(X, labels).predict(X)[0]


def one_step_of_boosting(question):
    _, (_, *labels), (_, *guesses) = question.table
    return boosted(labels, guesses, *numbers(question.text), trees=1)


def three_steps_of_boosting(question):
    label, guess, rate = numbers(question.text)
    return boosted([label] * 2, [guess] * 2, rate, trees=3)


def noise_that_ranks_higher(question):
    rng, columns = np.random.default_rng(0), question.table[1:]
    X = pd.DataFrame({name: rng.choice(np.linspace(0, top, values), 1000) for name, values, top in columns})
    X["glukoza"] = rng.normal(size=1000)
    forest = RandomForestClassifier(5, random_state=0).fit(X, X["glukoza"] + rng.normal(size=1000) > 0)
    first, second, _ = forest.feature_importances_
    assert max(first / second, second / first) > 2
    (option,) = [each for each in question.options if "więcej progów" in each]
    assert option.startswith(X.columns[int(second > first)])
    return option


def importance_by_shuffling(question):
    right, rows, *shuffled = numbers(question.text)
    scores, model = iter([right, *shuffled]), DummyRegressor()
    found = permutation_importance(model, [[0], [1]], [0, 1], scoring=lambda *_: next(scores) / rows, n_repeats=3)
    assert max(shuffled) <= rows
    return found.importances_mean[0]


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.make.__name__)
def test_the_answer_is_that_of_the_question_as_shown(kind):
    questions = [kind.make(Random(seed)) for seed in range(SEEDS)]
    for question in questions:
        answer = float(question.answer) if isinstance(question.answer, Fraction) else question.answer
        assert globals()[kind.make.__name__](question) == pytest.approx(answer), question
        assert max(map(len, question.drawing.split("\n"))) <= 46
        f"{question}".encode("cp1250")  # a Polish console can show it
    assert len(set(map(repr, questions))) >= 20
    assert Counter(question.key for question in questions).most_common(1)[0][1] < 0.65 * SEEDS, "a guess would do"


def test_each_main_task_has_two_kinds_that_point_into_the_lesson():
    tasks, lesson = Counter(kind.task for kind in KINDS), (ROOT / "lekcja" / "drzewa_i_lasy.ipynb").read_text("utf-8")
    assert [task.name for task in COURSE.tasks if not task.extra and tasks[task.name] < 2] == []
    assert [kind.section for kind in KINDS if f'"## {kind.section}\\n"' not in lesson] == []
