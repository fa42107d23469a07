"""The small edits that undo a beginner's usual slips, each with the words for the slip that it undoes.

A lower rank is tried first: it is likelier, and its words are more telling.
"""

import ast
import copy
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from kata.diagnosis.source import called_name, find, names_read, names_written, quoted

_SIGNS: dict[type, str] = {
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=", ast.Is: "is"},
    **{ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in", ast.And: "and", ast.Or: "or", ast.BitAnd: "&"},
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Pow: "**", ast.BitOr: "|"},
}
_CONFUSED_SIGNS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.Gt, ast.GtE),
    ast.LtE: (ast.Lt, ast.GtE, ast.Gt),
    ast.Gt: (ast.GtE, ast.Lt, ast.LtE),
    ast.GtE: (ast.Gt, ast.LtE, ast.Lt),
    ast.Eq: (ast.NotEq, ast.GtE, ast.LtE),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.Eq, ast.IsNot),
    ast.IsNot: (ast.NotEq, ast.Is),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Pow, ast.Div),
    ast.Div: (ast.Sub, ast.Mult),
    ast.FloorDiv: (ast.Div,),
}
# Such a change can pass by switching off a branch that should not be there, so removing the branch is tried first.
_NEGATIONS = (ast.Eq, ast.NotEq, ast.In, ast.NotIn, ast.And, ast.Or)
_LOOK_ALIKE_NAMES = [
    ("max", "min"),
    ("idxmax", "argmax", "idxmin", "argmin"),
    ("max", "idxmax", "argmax"),
    ("loc", "iloc"),
    ("mean", "median", "sum", "max"),
    ("std", "var", "mean", "sem"),
    ("any", "all"),
    ("first", "last"),
    ("append", "extend"),
    ("columns", "index", "values"),
    ("keys", "values", "items"),
    ("sort_values", "sort_index"),
    ("permutation", "shuffle"),
    ("process_time", "perf_counter"),
    ("zeros", "ones"),
    ("normal", "uniform", "random"),
    ("set_xlabel", "set_ylabel"),
    ("xlabel", "ylabel"),
]
_NEEDLESS_CALLS = {
    *("abs", "round", "int", "sorted", "set", "reversed", "max", "min", "clip", "maximum", "sqrt", "unique", "sort"),
    *("dropna", "reset_index", "sort_index", "sort_values", "drop_duplicates", "head", "astype", "str", "cumsum"),
    *("around", "rint", "fillna", "nlargest", "log", "log10", "float32", "sample", "drop"),
}
_FORGOTTEN_KEYWORDS = {
    "sort_values": ["ascending=False"],
    "sorted": ["reverse=True"],
    "rank": ["ascending=False"],
    "value_counts": ["normalize=True"],
    "reindex": ["fill_value=0"],
    "reset_index": ["drop=True"],
    "concat": ["axis=1"],
    "plot": ["ax=ax"],
    "enumerate": ["start=1"],
    "unique": ["return_counts=True"],
    **{name: ["axis=0", "axis=1"] for name in ("mean", "sum", "cumsum", "std")},
}
RETURN_A_NEW_OBJECT = {"sort_values", "sort_index", "assign", "fillna", "reindex", "set_index", "reset_index"}
RETURN_A_NEW_OBJECT |= {"astype", "dropna", "drop", "rename", "copy", "sorted", "append", "concat", "permutation"}


class Vocabulary(NamedTuple):
    """What the data and the topic add to the general edits."""

    columns: Sequence[str]
    look_alikes: Sequence[Sequence[str]]
    keywords: Mapping[str, Sequence[str]]


class Change(NamedTuple):
    rank: int
    new: Any
    cause: str
    line: int = 0  # of a change to a whole block


@dataclass(frozen=True)
class Edit:
    function: ast.FunctionDef
    owner: ast.AST
    field: str
    new: Any
    rank: int
    line: int
    cause: str

    @contextmanager
    def made(self) -> Iterator[None]:
        old = getattr(self.owner, self.field)
        setattr(self.owner, self.field, self.new)
        try:
            yield
        finally:
            setattr(self.owner, self.field, old)


def edits_of(function: ast.FunctionDef, vocabulary: Vocabulary) -> Iterator[Edit]:
    for owner in [function, *(node for statement in function.body for node in ast.walk(statement))]:
        for field, value in ast.iter_fields(owner):
            if owner is function and field != "body":
                continue
            if field in ("body", "orelse") and isinstance(value, list):
                for change in _block_changes(value):
                    yield Edit(function, owner, field, change.new, change.rank, change.line, change.cause)
            for position, node in enumerate(value if isinstance(value, list) else [value]):
                for change in _changes(node, owner, function, vocabulary):
                    new = _with(value, position, [change.new]) if isinstance(value, list) else change.new
                    yield Edit(function, owner, field, new, change.rank, node.lineno, change.cause)


def _with(items: list, position: int, replacement: list, count: int = 1) -> list:
    return [*items[:position], *replacement, *items[position + count :]]


def _like(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    for name, value in fields.items():
        setattr(changed, name, value)
    return changed


def _parsed(text: str) -> Any:
    return ast.parse(text, mode="eval").body


def _wrapped(template: str, node: ast.expr) -> Any:
    """The template, with the node in place of `{}`."""
    return _parsed(template.replace("np.", "__import__('numpy').").format(f"({ast.unparse(node)})"))


def _changes(node: Any, owner: ast.AST, function: ast.FunctionDef, vocabulary: Vocabulary) -> Iterator[Change]:
    if isinstance(node, ast.Compare | ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from _sign_changes(node)
    if isinstance(node, ast.BinOp):
        yield from _arithmetic_changes(node)
    elif isinstance(node, ast.Call):
        yield from _call_changes(node)
        yield from _argument_changes(node, vocabulary)
    elif isinstance(node, ast.Constant) and not isinstance(owner, ast.Expr | ast.JoinedStr):
        yield from _constant_changes(node, function, vocabulary)
    elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
        yield from _name_changes(node, owner, function, vocabulary)
    elif isinstance(node, ast.stmt):
        yield from _statement_changes(node)
    else:
        yield from _other_changes(node)
    is_condition = node is getattr(owner, "test", None) or isinstance(getattr(owner, "op", None), ast.boolop | ast.Not)
    if is_condition and isinstance(node, ast.Name | ast.Call | ast.Subscript):
        cause = f"warunek {quoted(node)} jest fałszywy także dla zera. Porównaj z None przez `is`."
        yield Change(2, ast.Compare(node, [ast.IsNot()], [ast.Constant(None)]), cause)
    if isinstance(node, ast.expr) and isinstance(owner, ast.Assign | ast.Return | ast.Dict | ast.BinOp):
        yield from _additions(node, owner)


def _sign_changes(node: Any) -> Iterator[Change]:
    sign = type(node.ops[0] if isinstance(node, ast.Compare) else node.op)
    for position, other in enumerate(_CONFUSED_SIGNS.get(sign, ())):
        new = _like(node, ops=[other(), *node.ops[1:]]) if isinstance(node, ast.Compare) else _like(node, op=other())
        cause = f"w {quoted(node)} stoi `{_SIGNS[sign]}`, a powinno `{_SIGNS[other]}`."
        yield Change(4 if sign in _NEGATIONS else 3 if position else 1, new, cause)


def _arithmetic_changes(node: ast.BinOp) -> Iterator[Change]:
    left, right = node.left, node.right
    if isinstance(node.op, ast.Sub | ast.Div):
        yield Change(1, _like(node, left=right, right=left), f"w {quoted(node)} strony działania są zamienione.")
    yield Change(3, left, f"w {quoted(node)} działanie z {quoted(right)} jest zbędne.")
    yield Change(4, right, f"w {quoted(node)} działanie z {quoted(left)} jest zbędne.")
    regrouped = f"w {quoted(node)} działania wykonują się w złej kolejności. Sprawdź nawiasy."
    if isinstance(right, ast.BinOp):
        yield Change(2, _like(right, left=_like(node, right=right.left)), regrouped)
    if isinstance(left, ast.BinOp):
        yield Change(2, _like(left, right=_like(node, left=left.right)), regrouped)


def _call_changes(node: ast.Call) -> Iterator[Change]:
    name, receiver = called_name(node), getattr(node.func, "value", None)
    if name in _NEEDLESS_CALLS:
        is_method = receiver is not None and ast.unparse(receiver) not in ("np", "math", "pd")
        kept = [receiver] if is_method else [each for each in node.args if not isinstance(each, ast.Constant)]
        rank = 3 if name in ("max", "min", "int") else 1
        which = f" Chodzi o {quoted(node)}." if rank == 3 else ""  # a line often has two of these
        for inner in kept[:1]:
            yield Change(rank, inner, f"{name}() psuje tu wynik; opis nie każe tego robić.{which}")
    if name in ("unique", "set"):
        ordered = _wrapped("np.array(sorted({}))", node)
        yield Change(2, ordered, f"{quoted(node)} nie sortuje wartości, a kod to zakłada.")
    if name in ("sorted", "sort", "sort_values"):
        yield Change(3, _wrapped("np.unique({})", node), f"{quoted(node)} zostawia powtórzone wartości.")
    if name in ("list", "enumerate") and node.args:
        labels = _like(node, args=_with(node.args, 0, [_wrapped("{}.index", node.args[0])]))
        yield Change(2, labels, f"{quoted(node)} podaje wartości serii, a nie jej etykiety. Te są w .index.")
    if name == "any" and node.args:
        length = _wrapped("len({})", node.args[0])
        yield Change(2, length, f"{quoted(node)} jest fałszem także dla samych zer. Sprawdź len.")
    if name == "zip" and len(node.args) == 2:
        product = _like(node, func=_parsed("__import__('itertools').product"), keywords=[])
        yield Change(2, product, "zip łączy elementy tylko parami, po kolei, a potrzebna jest każda kombinacja.")
    if name == "range" and node.args:
        stop = min(1, len(node.args) - 1)
        for sign, mistake in ((ast.Add, "kończy się o jeden za wcześnie"), (ast.Sub, "sięga o jeden za daleko")):
            longer = ast.BinOp(node.args[stop], sign(), ast.Constant(1))
            yield Change(2, _like(node, args=_with(node.args, stop, [longer])), f"{quoted(node)} {mistake}.")


def _argument_changes(node: ast.Call, vocabulary: Vocabulary) -> Iterator[Change]:
    name, given = called_name(node), [keyword.arg for keyword in node.keywords]
    for position in range(len(node.args) - 1):
        first, second = node.args[position : position + 2]
        swapped = _like(node, args=_with(node.args, position, [second, first], 2))
        yield Change(2, swapped, f"w wywołaniu {name} argumenty {quoted(first)} i {quoted(second)} są zamienione.")
    for position, keyword in enumerate(node.keywords):
        without = _like(node, keywords=_with(node.keywords, position, []))
        yield Change(3, without, f"w wywołaniu {name} parametr {quoted(keyword)} psuje wynik.")
    for text in [*_FORGOTTEN_KEYWORDS.get(name, ()), *vocabulary.keywords.get(name, ())]:
        if text.partition("=")[0] not in given:
            added = _like(node, keywords=[*node.keywords, *_parsed(f"f({text})").keywords])
            yield Change(2, added, f"w wywołaniu {name} brakuje parametru `{text}`.")


def _constant_changes(node: ast.Constant, function: ast.FunctionDef, vocabulary: Vocabulary) -> Iterator[Change]:
    value = node.value
    if isinstance(value, bool):
        yield Change(1, ast.Constant(not value), f"zamiast {value} powinno być {not value}.")
    elif isinstance(value, int | float):
        for other in (value - 1, value + 1) if isinstance(value, int) else (0.0, 0.5):
            yield Change(3, ast.Constant(other), f"stoi tu {value}, a powinno {other}.")
        if value == 0:
            yield Change(4, _parsed("float('-inf')"), "wartość początkowa 0 jest za duża: wyniki bywają ujemne.")
        for argument in function.args.args:
            cause = f"wartość {value} jest wpisana na stałe, a powinna pochodzić z argumentu {argument.arg}."
            yield Change(4, ast.Name(argument.arg, ast.Load()), cause)
    elif isinstance(value, str):
        group = next((group for group in [vocabulary.columns, *vocabulary.look_alikes] if value in group), ())
        for other_text in (each for each in group if each != value):
            yield Change(2, ast.Constant(other_text), f"kod używa {value!r}, a powinien {other_text!r}.")


def _name_changes(node: Any, owner: ast.AST, function: ast.FunctionDef, vocabulary: Vocabulary) -> Iterator[Change]:
    field = "id" if isinstance(node, ast.Name) else "attr"
    name, variables = getattr(node, field), names_written(function)
    if field == "id" and name in variables:
        for other in (each for each in variables if each not in (name, "_")):
            is_suspect = other not in names_read(function)
            rank = 1 if is_suspect else 4 if _share_a_word(name, other) else 5
            yield Change(rank, _like(node, id=other), f"kod używa `{name}`, a powinien `{other}`.")
        return
    groups = [group for group in [*_LOOK_ALIKE_NAMES, *vocabulary.look_alikes, vocabulary.columns] if name in group]
    for other in dict.fromkeys(each for group in groups for each in group if each != name):
        yield Change(2, _like(node, **{field: other}), f"kod używa `{name}`, a powinien `{other}`.")
    if field == "attr" and not isinstance(owner, ast.Call | ast.Subscript | ast.Attribute):
        yield Change(4, ast.Call(node, [], []), f"{quoted(node)} to metoda: brakuje nawiasów ().")


def _share_a_word(first: str, second: str) -> bool:
    return bool(set(first.split("_")) & set(second.split("_"))) or len(first) == len(second) == 1


def _statement_changes(node: ast.stmt) -> Iterator[Change]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        call = node.value
        for target in [getattr(call.func, "value", None), *call.args[:1]]:
            if isinstance(target, ast.Name) and called_name(call) in RETURN_A_NEW_OBJECT and target.id != "np":
                assigned = ast.Assign([ast.Name(target.id, ast.Store())], call, lineno=node.lineno)
                yield Change(0, assigned, f"{called_name(call)} zwraca nowy obiekt, a kod nigdzie go nie zapisuje.")
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare) and isinstance(node.value.left, ast.Name):
        assigned = ast.Assign([ast.Name(node.value.left.id, ast.Store())], node.value.comparators[0])
        yield Change(0, assigned, "znak == tylko porównuje. Przypisanie to pojedynczy znak =.")
    if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name | ast.Subscript):
        summed = ast.AugAssign(node.targets[0], ast.Add(), node.value)
        yield Change(3, summed, f"znak = nadpisuje {quoted(node.targets[0])}, a wartości mają się sumować (+=).")
    if isinstance(node, ast.If) and node.orelse:
        yield Change(3, _like(node, body=node.orelse, orelse=node.body), "gałęzie if i else są zamienione.")
    if isinstance(node, ast.Break):
        yield Change(3, ast.Continue(), "break kończy całą pętlę, a do pominięcia jednego obrotu służy continue.")


def _other_changes(node: Any) -> Iterator[Change]:
    if isinstance(node, ast.UnaryOp):
        yield Change(2, node.operand, f"w {quoted(node)} zaprzeczenie albo minus jest zbędny.")
        if isinstance(node.op, ast.USub) and isinstance(node.operand, ast.Constant):
            yield Change(2, ast.Constant(0), f"stoi tu {ast.unparse(node)}, a powinno 0.")
    elif isinstance(node, ast.Tuple | ast.List):
        for position in range(len(node.elts) - 1):
            first, second = node.elts[position : position + 2]
            swapped = _like(node, elts=_with(node.elts, position, [second, first], 2))
            yield Change(2, swapped, f"{quoted(first)} i {quoted(second)} są zamienione miejscami.")
    elif isinstance(node, ast.BoolOp):
        for position, needless in enumerate(node.values):
            rest = _with(node.values, position, [])
            without = _like(node, values=rest) if rest[1:] else rest[0]
            yield Change(3, without, f"warunek {quoted(needless)} psuje wynik.")
    elif isinstance(node, ast.IfExp):
        yield Change(3, _like(node, body=node.orelse, orelse=node.body), "gałęzie if i else są zamienione.")
    elif isinstance(node, ast.keyword) and node.arg == "axis" and ast.unparse(node.value) in ("0", "1"):
        other = ast.Constant(1 - ast.literal_eval(node.value))
        yield Change(1, _like(node, value=other), f"{quoted(node)} liczy wzdłuż niewłaściwej osi.")
    elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        if isinstance(node.slice, ast.Slice):
            yield Change(2, node.value, f"wycinek {quoted(node)} pomija albo przestawia elementy.")
        elif not isinstance(getattr(node.slice, "value", None), str):
            cause = f"{quoted(node)} szuka etykiety indeksu, a nie pozycji. Pozycję przyjmuje .iloc."
            yield Change(2, _like(node, value=_wrapped("{}.iloc", node.value)), cause)
        if ast.unparse(node.slice) == "0":
            yield Change(3, _like(node, slice=_parsed("-1")), f"{quoted(node)} to pierwszy element, a nie ostatni.")


def _additions(node: ast.expr, owner: ast.AST) -> Iterator[Change]:
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load) or isinstance(node, ast.Constant):
        return

    def method(name: str) -> ast.Call:
        return ast.Call(ast.Attribute(node, name, ast.Load()), [], [])

    if isinstance(node, ast.Name) and isinstance(owner, ast.Assign):
        cause = f"przypisanie nie kopiuje {quoted(node)}, więc kod zmienia oryginał. Użyj .copy()."
        yield Change(1, method("copy"), cause)
    if isinstance(node, ast.Name | ast.Subscript | ast.Call):
        cause = f"pandas dopasowuje {quoted(node)} według indeksu, a nie pozycji. Użyj .to_numpy()."
        yield Change(4, method("to_numpy"), cause)
        yield Change(5, method("mean"), f"{quoted(node)} to wiele liczb, a potrzebna jest ich średnia.")


def _block_changes(block: list[ast.stmt]) -> Iterator[Change]:
    for position, statement in enumerate(block):
        is_simple = isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr)
        if isinstance(statement, ast.For | ast.While | ast.If):
            yield from _indentation_changes(block, position, statement)
        if (is_simple or isinstance(statement, ast.If | ast.Break)) and not _is_text(statement):
            rank, removed = 3 if isinstance(statement, ast.If) else 4, _with(block, position, [ast.Pass()])
            cause = f"instrukcja {quoted(statement)} psuje wynik; opis jej nie wymaga."
            yield Change(rank, removed, cause, statement.lineno)
        if position and is_simple and not _is_text(earlier := block[position - 1]):
            cause = f"ta instrukcja powinna się wykonać przed tą z wiersza {earlier.lineno}."
            yield Change(3, _with(block, position - 1, [statement, earlier], 2), cause, statement.lineno)


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _indentation_changes(block: list[ast.stmt], position: int, compound: Any) -> Iterator[Change]:
    body, is_loop = compound.body, not isinstance(compound, ast.If)
    inside = "wewnątrz pętli" if is_loop else "wewnątrz bloku if"
    for kept in range(max(1, len(body) - 2), len(body)):
        dedented = _with(block, position, [_like(compound, body=body[:kept]), *body[kept:]])
        yield Change(2, dedented, f"ta instrukcja stoi {inside}, a powinna mieć mniejsze wcięcie.", body[kept].lineno)
    for taken in (1, 2):
        after = block[position + 1 : position + 1 + taken]
        if len(after) == taken and not find(after[-1], ast.Return):
            indented = _with(block, position, [_like(compound, body=[*body, *after])], 1 + taken)
            yield Change(2, indented, f"ta instrukcja ma za małe wcięcie: powinna stać {inside}.", after[0].lineno)
    if not is_loop:
        return
    for number, statement in enumerate(body):
        is_constant = not set(names_read(statement)) & set(names_written(compound))
        if isinstance(statement, ast.Assign) and len(body) > 1 and is_constant:
            hoisted = _with(block, position, [statement, _like(compound, body=_with(body, number, []))])
            cause = f"{quoted(statement)} zaczyna od nowa w każdym obrocie pętli. Przenieś to przed pętlę."
            yield Change(1, hoisted, cause, statement.lineno)
    for statement in block[max(0, position - 4) : position]:
        if isinstance(statement, ast.Assign):
            sunk = _with(block, position, [_like(compound, body=[statement, *body])])
            cause = f"{quoted(statement)} wykonuje się raz, przed pętlą, a powinno w każdym jej obrocie."
            yield Change(2, sunk, cause, statement.lineno)
