"""What a test sees of a student's value, and the reader that must survive any forgery of it."""

import json
from collections import Counter, namedtuple
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from matplotlib.figure import Figure
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from kata.calling.plain import LARGEST, Budget, TooLarge
from kata.calling.plain.decoding import Unreadable, decode
from kata.calling.plain.encoding import encode
from kata.calling.plain.portrait import Portrait, is_a
from kata.drzewa.modele import drogi, przewidywania
from kata.verdict.values import zapis

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def written(value):
    return json.loads(json.dumps(encode(value, Budget())))


def seen(value):
    return decode(written(value), Budget())


keys = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
values = st.recursive(
    keys | st.floats() | st.complex_numbers(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys, inner),
    max_leaves=12,
)
numeric = arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes() | st.just(np.dtype("M8[s]"))
TABLES = [
    pd.DataFrame(),
    pd.DataFrame(np.eye(2), ["a", "b"], [3, 3]),
    pd.DataFrame({"a": [1, 2], "b": ["x", None], "c": pd.array([1, None], "Int64"), 7: [[1], {}]}, index=[9, 9]),
    pd.DataFrame({"a": pd.Series([None, 3], dtype=object), "b": pd.Categorical(["x", "y"])}).rename_axis("wiersz"),
    pd.DataFrame({"a": [1, 1], "b": ["x", "y"], "c": [0.5, 1.5]}).groupby(["a", "b"]).agg(["min", "max"]),
    pd.DataFrame({"a": pd.to_datetime(["2026-01-15"]), "b": [True]}).iloc[:0],
]


@seeded
@given(values)
def test_pythons_own_values_arrive_unchanged(value):
    assert repr(seen(value)) == repr(value)


@seeded
@given(arrays.arrays(numeric, arrays.array_shapes(min_dims=0, min_side=0)))
def test_an_array_arrives_unchanged(array):
    arrived = seen(array)
    assert (arrived.dtype, arrived.shape, arrived.tobytes()) == (array.dtype, array.shape, array.tobytes())


@pytest.mark.parametrize("table", TABLES)
def test_a_table_and_its_columns_arrive_unchanged(table):
    pd.testing.assert_frame_equal(seen(table), table)
    for _, column in table.items():
        pd.testing.assert_series_equal(seen(column), column)


def test_a_subclass_arrives_as_its_base_and_any_other_object_equals_nothing():
    class Agreeable:
        def __eq__(self, other):
            return True

    class AgreeableNumber(Agreeable, float):
        pass

    given = [namedtuple("Para", "a b")(1, 2), Counter("aa"), Fraction(1, 4), np.str_("a"), AgreeableNumber(2), {1}]
    assert repr(seen(given)) == "[(1, 2), {'a': 2}, 0.25, 'a', 2.0, {1}]"
    assert (seen(10**5000), type(seen(np.float32(1))), seen(np.array(["ab"])).dtype) == (10**5000, np.float32, "U2")
    assert seen(Agreeable()) != 1 and type(seen(Agreeable())).__name__ == "Agreeable"


def test_an_object_keeps_its_identity_between_calls():
    first, second, known = DecisionTreeClassifier(), DecisionTreeClassifier(), {}
    one, two, one_again = (decode(written(model), Budget(), known) for model in (first, second, first))
    assert one is one_again and one is not two and is_a(one, DecisionTreeClassifier)


@pytest.mark.parametrize("kind", [DecisionTreeClassifier, DecisionTreeRegressor])
@pytest.mark.parametrize("leaves", [None, 9])
def test_a_trees_portrait_gives_the_trees_paths_and_predictions(kind, leaves):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 3)).round(1), rng.integers(3, 6, 200)
    tree = kind(max_leaf_nodes=leaves, random_state=0).fit(X[:100], y[:100])
    X = np.vstack([X, np.tile(tree.tree_.threshold[:, None], 3)])
    assert np.array_equal(drogi(seen(tree), X), tree.decision_path(X).toarray())
    assert np.array_equal(przewidywania(seen(tree), X), tree.predict(X))


def test_a_figures_portrait_has_its_axes():
    axes = Figure((3, 2)).subplots()
    axes.semilogx([1, 10], [5, 6], label="a")
    axes.set_title("Tytuł")
    arrived = seen(axes)
    assert arrived.figure.axes == [arrived] and arrived.figure.get_size_inches().tolist() == [3, 2]
    assert (arrived.get_title(), arrived.get_xscale(), arrived.points.tolist()) == ("Tytuł", "log", [[1, 5], [10, 6]])
    with pytest.raises(AttributeError, match="its traits: .*get_xlabel"):
        arrived.get_facecolor()


def test_a_value_past_the_limits_is_refused():
    endless = []
    endless += [endless, endless]
    for value in (endless, "x" * LARGEST, np.empty((10**9, 0)), np.broadcast_to(0.0, (10**6, 10**6)), [0] * 10**6):
        with pytest.raises(TooLarge):
            encode(value, Budget())


@pytest.mark.parametrize(
    "forged",
    [
        ["array", "|O", [1], "AAAAAAAAAAA="],
        ["array", "<f8", [10**9, 0], ""],
        ["array", "<f8", [-1], "AAAAAAAAAAA="],
        ["cells", True, [100_000], ["x" * 100_000, *[""] * 99_999]],
        ["column", "Sparse[int]", []],
        ["again", 1],
        json.loads('["list", [' * 400 + "]]" * 400),
    ],
    ids=["pointer", "empty_but_long", "free_shape", "padded", "other_type", "unknown_object", "deep"],
)
def test_a_forged_value_is_refused(forged):
    with pytest.raises(Unreadable):
        decode(forged, Budget())


def test_a_forged_portrait_is_no_array_or_table():
    interface = ["dict", ["data"], [["tuple", [["int", "0x8"], False]]]]
    kinds = ["numpy.ndarray", "builtins.dict", f"{pd.DataFrame.__module__}.DataFrame"]
    portrait = decode(["object", 1, "ndarray", kinds, "", {"__array_interface__": interface}], Budget())
    assert np.asarray(portrait).dtype == object
    assert not any(is_a(portrait, kind) for kind in (np.ndarray, dict, pd.DataFrame))


SAMPLES = [*TABLES, TABLES[2]["c"], {"a": (np.int8(1), {2})}, RandomForestClassifier(1).fit([[0], [1]], [0, 1])]
junk = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["", "|O", "<f8", "array", "cells", "index", "object"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=6,
)


def slots(tree):
    for key, part in enumerate(tree) if isinstance(tree, list) else tree.items() if isinstance(tree, dict) else ():
        yield tree, key
        yield from slots(part)


@settings(seeded, max_examples=600)
@given(st.sampled_from([json.dumps(written(sample)) for sample in SAMPLES]), st.data())
def test_a_damaged_value_is_refused_or_is_still_plain_data(text, data):
    tree = json.loads(text)
    places = list(slots(tree))
    place = st.integers(0, len(places) - 1).map(places.__getitem__)
    for holder, key in data.draw(st.lists(place, min_size=1, max_size=3)):
        holder[key] = data.draw(junk | place.map(lambda other: json.loads(json.dumps(other[0][other[1]]))))
    try:
        value = decode(tree, Budget())
    except Unreadable:
        return
    assert isinstance(value, Portrait | dict | pd.DataFrame | pd.Series | pd.Index | np.ndarray | list | tuple)
    assert len(zapis(value)) < 2000
