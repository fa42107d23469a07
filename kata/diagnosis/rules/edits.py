"""Where a function may hold a known mistake, the edit that would undo it, and the mistake in words."""

import ast
import copy
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from kata.diagnosis.source import called_name, find, names_read, names_written, quoted

_RETURN_A_NEW_OBJECT = {"sort_values", "sort_index", "assign", "fillna", "reindex", "set_index", "reset_index"}
_RETURN_A_NEW_OBJECT |= {"astype", "dropna", "drop", "rename", "sorted", "concat", "permutation", "sample"}
_BOUNDS = {ast.Lt: ("<=", ast.LtE), ast.Gt: (">=", ast.GtE), ast.LtE: ("<", ast.Lt), ast.GtE: (">", ast.Gt)}
_LOSSES = {
    "round": "zaokrągla tu bardziej, niż pozwala opis",
    "dropna": "usuwa każdy wiersz z pustą komórką, także potrzebny",
    "drop_duplicates": "usuwa wiersze o równych wartościach, a każdy z nich jest potrzebny",
    "abs": "usuwa minus, a wynik może być ujemny",
    "clip": "obcina wartości do przedziału, a opis tego nie każe",
}


class Edit(NamedTuple):
    old: Any  # a node, or a list of statements
    new: Any
    line: int
    mistake: str

    def made_in(self, function: ast.FunctionDef) -> ast.FunctionDef:
        return copy.deepcopy(function, {id(self.old): self.new})


Finder = Callable[[ast.FunctionDef], Iterator[Edit]]


def _code(text: str) -> Any:
    """A statement, or the expression that it consists of."""
    (statement,) = ast.parse(text).body
    return statement.value if isinstance(statement, ast.Expr) else statement


def _like(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _rewritten(node: Any, text: str, mistake: str) -> Edit:
    return Edit(node, _code(text), node.lineno, mistake)


def _loops(function: ast.FunctionDef) -> Iterator[tuple[list[ast.stmt], list[ast.stmt], Any, list[ast.stmt]]]:
    """Each with its block, and with what stands before and after it there."""
    for owner in find(function, ast.stmt):
        for block in (getattr(owner, "body", []), getattr(owner, "orelse", [])):
            for position, statement in enumerate(block):
                if isinstance(statement, ast.For | ast.While):
                    yield block, block[:position], statement, block[position + 1 :]


def _appends(tree: ast.AST) -> list[Any]:
    return [call for call in find(tree, ast.Call) if called_name(call) == "append" and len(call.args) == 1]


def _returns_in_a_loop(function: ast.FunctionDef) -> Iterator[Edit]:
    for block, before, loop, _ in _loops(function):
        *body, last = loop.body
        if body and isinstance(last, ast.Return) and not find(loop, ast.Continue):
            mistake = "return stoi wewnątrz pętli, więc pętla kończy się po pierwszym obrocie. Zmniejsz wcięcie."
            yield Edit(block, [*before, _like(loop, body=body), last], last.lineno, mistake)


def _collects_after_a_loop(function: ast.FunctionDef) -> Iterator[Edit]:
    for block, before, loop, after in _loops(function):
        late = next((each for each in after if isinstance(each, ast.Expr) and _appends(each)), None)
        if late and not _appends(loop) and set(names_written(loop)) & set(names_read(late)):
            taken = after.index(late) + 1
            indented = [*before, _like(loop, body=[*loop.body, *after[:taken]]), *after[taken:]]
            mistake = "append stoi za pętlą, więc zapisuje tylko jej ostatni obrót. Zwiększ wcięcie."
            yield Edit(block, indented, late.lineno, mistake)


def _throws_a_result_away(function: ast.FunctionDef) -> Iterator[Edit]:
    for statement in find(function, ast.Expr):
        call: Any = statement.value
        if called_name(call) in _RETURN_A_NEW_OBJECT and "inplace" not in ast.unparse(call):
            for target in [getattr(call.func, "value", None), *call.args[:1]]:
                if isinstance(target, ast.Name) and target.id in names_written(function):
                    mistake = f"{called_name(call)} zwraca nowy obiekt, a kod nigdzie go nie zapisuje."
                    yield _rewritten(statement, f"{target.id} = {ast.unparse(call)}", mistake)


def _reuses_a_generator(function: ast.FunctionDef) -> Iterator[Edit]:
    for node in find(function, ast.Assign):
        if called_name(node.value) in ("split", "zip", "map", "product") or isinstance(node.value, ast.GeneratorExp):
            mistake = f"{quoted(node.targets[0])} to generator: po pierwszym użyciu jest pusty. Zrób z niego listę."
            if sum(name.id == ast.unparse(node.targets[0]) for name in find(function, ast.Name)) > 1:
                yield _rewritten(node.value, f"list({ast.unparse(node.value)})", mistake)


def _shares_one_object(function: ast.FunctionDef) -> Iterator[Edit]:
    for _, _, loop, _ in _loops(function):
        changed = [node.value for node in find(loop, ast.Subscript) if isinstance(node.ctx, ast.Store)]
        changed += [node.target for node in find(loop, ast.AugAssign)]
        for kept in (part for call in _appends(loop) for part in getattr(call.args[0], "elts", call.args)):
            if isinstance(kept, ast.Name) and kept.id in map(ast.unparse, changed):
                mistake = f"lista dostaje wciąż ten sam obiekt `{kept.id}`, który pętla potem zmienia. Dopisuj kopię."
                yield _rewritten(kept, f"{kept.id}.copy()", mistake)


def _misreads_an_operator(function: ast.FunctionDef) -> Iterator[Edit]:
    for node in find(function, ast.BinOp):
        if isinstance(node.op, ast.BitXor):
            mistake = "znak ^ nie potęguje, to bitowe XOR. Potęgę zapisuje się jako **."
            yield _rewritten(node, ast.unparse(node).replace("^", "**"), mistake)  # as in 1 - p ^ 2
            yield Edit(node, _like(node, op=ast.Pow()), node.lineno, mistake)  # as in (k / n) ^ 2
    for test in find(function, ast.Compare):
        negation = {ast.Eq: "", ast.Is: "", ast.NotEq: "~", ast.IsNot: "~"}.get(type(test.ops[0]))
        is_with_nothing = ast.unparse(test.comparators[0]) in ("None", "'None'", "np.nan")
        if negation is not None and is_with_nothing and isinstance(test.left, ast.Subscript | ast.Attribute):
            mistake = f"porównanie {quoted(test)} nie wykrywa pustych komórek. Znajduje je metoda .isna()."
            yield _rewritten(test, f"{negation}({ast.unparse(test.left)}).isna()", mistake)


def _misplaces_a_bound(function: ast.FunctionDef) -> Iterator[Edit]:
    for node in find(function, ast.Compare):
        if type(node.ops[0]) in _BOUNDS:
            sign, other = _BOUNDS[type(node.ops[0])]
            what = "pomija przypadek równości" if "=" in sign else "jest spełniony także przy równości"
            mistake = f"warunek {quoted(node)} {what}. Użyj `{sign}`."
            yield Edit(node, _like(node, ops=[other(), *node.ops[1:]]), node.lineno, mistake)


def _takes_zero_for_nothing(function: ast.FunctionDef) -> Iterator[Edit]:
    tests = [node.test for node in ast.walk(function) if isinstance(node, ast.If | ast.While | ast.IfExp)]
    tests += [value for node in find(function, ast.BoolOp) for value in node.values]
    tests += [node.operand for node in find(function, ast.UnaryOp) if isinstance(node.op, ast.Not)]
    for test in tests:
        if isinstance(test, ast.Name | ast.Subscript) or called_name(test) == "get":
            mistake = f"warunek {quoted(test)} jest fałszywy także dla zera. Porównaj z None przez `is`."
            yield _rewritten(test, f"{ast.unparse(test)} is not None", mistake)


def _loses_something(function: ast.FunctionDef) -> Iterator[Edit]:
    for call in find(function, ast.Call):
        receiver = getattr(call.func, "value", None)
        is_method = receiver is not None and ast.unparse(receiver) not in ("np", "math")
        for whole in [receiver] if is_method else call.args[:1]:
            if loss := _LOSSES.get(called_name(call)):
                yield Edit(call, whole, call.lineno, f"{called_name(call)}() {loss}.")


def _misreads_a_series(function: ast.FunctionDef) -> Iterator[Edit]:
    for node in find(function, ast.Subscript):
        is_one_key = not isinstance(node.slice, ast.Tuple | ast.Slice)
        if isinstance(node.ctx, ast.Load) and is_one_key and not isinstance(getattr(node.slice, "value", None), str):
            container = ast.unparse(node.value).removesuffix(".loc")
            mistake = f"{quoted(node)} szuka etykiety indeksu, a nie pozycji. Pozycję przyjmuje .iloc."
            yield _rewritten(node, f"({container}).iloc[{ast.unparse(node.slice)}]", mistake)
    for call in find(function, ast.Call):
        if called_name(call) in ("list", "enumerate") and call.args and isinstance(call.args[0], ast.Name):
            mistake = f"{quoted(call)} podaje wartości serii, a nie jej etykiety. Te są w .index."
            yield _rewritten(call.args[0], f"{call.args[0].id}.index", mistake)


EVIDENT: list[Finder] = [
    _returns_in_a_loop,
    _collects_after_a_loop,
    _throws_a_result_away,
    _reuses_a_generator,
    _shares_one_object,
    _misreads_an_operator,
]
IDEAS: list[Finder] = [_loses_something, _takes_zero_for_nothing, _misplaces_a_bound, _misreads_a_series]
