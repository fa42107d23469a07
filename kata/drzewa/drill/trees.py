"""Questions on one tree: its splits, its ways and its pruning."""

from fractions import Fraction
from itertools import accumulate
from random import Random

from kata.common.text import count
from kata.practice.drill.question import Question, decimal

Side = tuple[int, int]  # the healthy and the ill

_PEOPLE = 20
_THRESHOLDS = {"glukoza": range(100, 160, 5), "BMI": range(22, 38), "wiek": range(30, 65, 5)}
_DRAWING = r"""
{0:^44}
{branches:^44}
{1:^22}{2:^22}
{twigs:^22}{twigs:^22}
{3:^11}{4:^11}{5:^11}{6:^11}"""


def impurity_of_a_node(rng: Random) -> Question:
    first, second = sorted(rng.sample(range(1, _PEOPLE), 2))
    sizes = [first, second - first, _PEOPLE - second]
    answer = Fraction(_PEOPLE**2 - sum(size**2 for size in sizes), _PEOPLE**2)
    return Question(
        f"W węźle jest {_PEOPLE} osób z trzech klas. Ile wynosi jego nieczystość Giniego?",
        answer,
        "Od jedynki odejmujemy kwadraty udziałów: "
        f"1 - ({' + '.join(str(size**2) for size in sizes)})/{_PEOPLE**2} = {decimal(answer)}.",
        table=[["zdrowi", "ze stanem przedcukrzycowym", "chorzy"], sizes],
    )


def _gini(side: Side) -> Fraction:
    return Fraction(2 * side[0] * side[1], sum(side) ** 2)


def _split(rng: Random, ill: int) -> list[Side]:
    """The sides are unequal, so their weights matter."""
    size = rng.choice([4, 5, 15, 16])
    ill_on_the_left = rng.randint(max(0, size + ill - _PEOPLE), min(size, ill))
    return [(size - ill_on_the_left, ill_on_the_left), (_PEOPLE - size - ill + ill_on_the_left, ill - ill_on_the_left)]


def _after(sides: list[Side]) -> Fraction:
    return sum((sum(side) * _gini(side) for side in sides), Fraction()) / _PEOPLE


def _worked(sides: list[Side]) -> str:
    terms = " + ".join(f"{sum(side)}/{_PEOPLE} · {decimal(_gini(side))}" for side in sides)
    return f"{terms} = {decimal(_after(sides))}"


def gain_of_a_split(rng: Random) -> Question:
    ill = rng.randint(5, 15)
    root, sides = _gini((_PEOPLE - ill, ill)), _split(rng, ill)
    gain, unweighted = root - _after(sides), root - (_gini(sides[0]) + _gini(sides[1])) / 2
    if gain < 0.05 or abs(gain - unweighted) < 0.02:  # rounding could hide a mistake
        return gain_of_a_split(rng)
    return Question(
        f"Podział rozdziela {_PEOPLE} osób tak jak w tabeli. Ile wynosi jego zysk, czyli spadek nieczystości Giniego?",
        gain,
        f"Dla dwóch klas nieczystość to 2p(1 - p). Przed podziałem p = {ill}/{_PEOPLE}, co daje {decimal(root)}. "
        f"Strony ważymy liczbą osób: {_worked(sides)}. Zysk to różnica: {decimal(gain)}.",
        table=[["strona", "zdrowi", "chorzy"], ["lewa", *sides[0]], ["prawa", *sides[1]]],
    )


def better_split(rng: Random) -> Question:
    ill = rng.randint(6, 14)
    splits = {name: _split(rng, ill) for name in rng.sample(list(_THRESHOLDS), 2)}
    winner, loser = sorted(splits, key=lambda name: _after(splits[name]))
    if not 0.02 <= _after(splits[loser]) - _after(splits[winner]) <= 0.1:  # neither a tie nor plain at a glance
        return better_split(rng)
    return Question(
        f"Tych samych {_PEOPLE} osób można podzielić według jednej z dwóch cech. Którą wybierze drzewo z kryterium "
        "Giniego? W tabeli są liczby zdrowych i chorych.",
        winner,
        "Nieczystość każdej strony, 2p(1 - p), ważymy liczbą osób. "
        + " ".join(f"Cecha {name}: {_worked(sides)}." for name, sides in splits.items())
        + f" Mniej nieczystości zostawia {winner}.",
        table=[
            ["cecha", "po lewej", "po prawej"],
            *([name, *(f"{healthy} i {sick}" for healthy, sick in sides)] for name, sides in splits.items()),
        ],
        options=list(splits),
    )


def way_through_a_tree(rng: Random) -> Question:
    """A value that goes left often stands on its threshold."""
    splits = [(name, rng.choice(_THRESHOLDS[name])) for name in rng.sample(list(_THRESHOLDS), 3)]
    leaves = [(_PEOPLE - ill, ill) for ill in rng.sample(range(1, _PEOPLE), 4)]
    leaf = rng.randrange(4)
    way = [(*splits[0], leaf < 2), (*splits[1 + leaf // 2], leaf % 2 == 0)]
    patient = {name: threshold + rng.choice([-3, 4]) for name, threshold in splits}
    patient |= {name: threshold + (rng.choice([0, -2]) if left else rng.randint(1, 4)) for name, threshold, left in way}
    answer = Fraction(leaves[leaf][1], _PEOPLE)
    steps = [f"{name} {patient[name]} {'<=' if left else '>'} {threshold}" for name, threshold, left in way]
    return Question(
        f"Pacjent ma takie cechy: {', '.join(f'{name} {patient[name]}' for name in _THRESHOLDS)}. Jakie "
        "prawdopodobieństwo choroby poda mu to drzewo? W liściach są liczby zdrowych i chorych.",
        answer,
        f"Wartość równa progowi idzie na lewo. Tu {steps[0]}, a potem {steps[1]}, więc pacjent trafia do {leaf + 1}. "
        f"liścia od lewej. Udział chorych w tym liściu to {leaves[leaf][1]}/{_PEOPLE} = {decimal(answer)}.",
        drawing=_DRAWING.format(
            *(f"{name} <= {threshold}" for name, threshold in splits),
            *(f"[{healthy}, {ill}]" for healthy, ill in leaves),
            branches="tak /            \\ nie",
            twigs="tak /    \\ nie",
        ).strip("\n"),
    )


def least_depth(rng: Random) -> Question:
    depth = rng.randint(4, 10)
    leaves = rng.randrange(2 ** (depth - 1) + 1, 2**depth)
    return Question(
        f"Drzewo ma {count(leaves, 'liść', 'liście', 'liści')}. Jaką co najmniej ma głębokość? Pień ma głębokość 1.",
        depth,
        f"Każdy poziom najwyżej podwaja liczbę liści. Przy głębokości {depth - 1} mieści się ich {2 ** (depth - 1)}, "
        f"czyli za mało, a przy głębokości {depth} już {2**depth}.",
    )


def surviving_subtree(rng: Random) -> Question:
    """Each further leaf gains less, as on a real pruning path. The price lies between two such gains."""
    leaves = list(accumulate([1, *(rng.randint(1, 3) for _ in range(3))]))
    prices = sorted(rng.sample(range(1, 8), 4), reverse=True)  # in hundredths, like the impurities
    alpha = prices.pop(winner := rng.randrange(4))
    drops = [-price * (more - fewer) for price, fewer, more in zip(prices, leaves, leaves[1:], strict=False)]
    impurities = list(accumulate([rng.randint(42, 50), *drops]))
    if impurities[-1] < 5:
        return surviving_subtree(rng)
    costs = [decimal((impurity + alpha * number) / 100) for impurity, number in zip(impurities, leaves, strict=True)]
    return Question(
        f"Drzewo można przyciąć do jednego z czterech poddrzew. Ile liści zostanie przy ccp_alpha = {alpha / 100}?",
        leaves[winner],
        f"Koszt to ważona nieczystość plus {alpha / 100} za każdy liść, czyli kolejno: {', '.join(costs)}. "
        f"Najtańsze jest poddrzewo, które ma {count(leaves[winner], 'liść', 'liście', 'liści')}.",
        table=[["liczba liści", *leaves], ["ważona nieczystość", *(f"{each / 100:.2f}" for each in impurities)]],
    )


def price_of_a_branch(rng: Random) -> Question:
    leaves, alpha = rng.randint(3, 6), Fraction(rng.randint(4, 8), 100)
    below = Fraction(rng.randint(2, 9), 100)
    cut = below + alpha * (leaves - 1)
    return Question(
        f"Gałąź ma {count(leaves, 'liść', 'liście', 'liści')}, które wnoszą do ważonej nieczystości drzewa razem "
        f"{decimal(below)}. Zastąpiona jednym liściem wnosiłaby {decimal(cut)}. Przy jakim ccp_alpha obie wersje "
        "kosztują tyle samo?",
        alpha,
        f"Gałąź obniża nieczystość o {decimal(cut)} - {decimal(below)} = {decimal(cut - below)}, a dodatkowych liści "
        f"ma {leaves} - 1 = {leaves - 1}. Na jeden przypada {decimal(alpha)}. Przy wyższej cenie gałąź odpada.",
    )
