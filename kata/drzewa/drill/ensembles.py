"""Questions on forests, boosting and the importance of features."""

import math
from fractions import Fraction
from random import Random

from kata.common.text import count
from kata.practice.drill.question import Question, decimal


def _features(number: int) -> str:
    return count(number, "cechę", "cechy", "cech")


def left_out_of_a_sample(rng: Random) -> Question:
    rows, draws = rng.randint(4, 10), 3  # as many draws as rows would be too much for a pencil
    answer = Fraction(rows - 1, rows) ** draws
    return Question(
        f"Zbiór ma {count(rows, 'wiersz', 'wiersze', 'wierszy')}. Próbę bootstrapową dla jednego drzewa tworzą tu "
        f"{draws} losowania ze zwracaniem. Jaka jest szansa, że wiersz numer {rng.randint(1, rows)} do niej nie trafi?",
        answer,
        f"Jedno losowanie omija ten wiersz z szansą {rows - 1}/{rows}, a losowania są niezależne, więc szanse się "
        f"mnożą: ({rows - 1}/{rows})^{draws} = {answer}. Gdy losowań jest tyle, ile wierszy, a zbiór jest duży, "
        "wychodzi około 37%.",
    )


def vote_of_three(rng: Random) -> Question:
    a, b, c = (Fraction(rng.randint(6, 9), 10) for _ in range(3))
    outcomes = [a * b * c, (1 - a) * b * c, a * (1 - b) * c, a * b * (1 - c)]
    answer = sum(outcomes, Fraction())
    return Question(
        f"Trzy drzewa wskazują jedną z dwóch klas. Trafiają z prawdopodobieństwami {decimal(a)}, {decimal(b)} "
        f"i {decimal(c)}, niezależnie od siebie. Jaka jest szansa, że większość ma rację?",
        answer,
        "Trafiają wszystkie trzy albo myli się dokładnie jedno: pierwsze, drugie lub trzecie. Te szanse to "
        f"{' + '.join(map(decimal, outcomes))} = {decimal(answer)}. Prawdziwe drzewa nie są niezależne, więc zyskują "
        "na głosowaniu mniej.",
    )


def strongest_in_the_root(rng: Random) -> Question:
    features = rng.choice([number for number in range(5, 49) if math.isqrt(number) ** 2 != number])
    drawn = math.isqrt(features)
    return Question(
        f'Las z max_features="sqrt" dostał {_features(features)}. Jedna z nich daje w korzeniu zawsze większy zysk '
        "niż pozostałe. Jaka jest szansa, że korzeń danego drzewa dzieli według niej?",
        Fraction(drawn, features),
        f"Pierwiastek z {features} zaokrąglamy w dół, więc podział losuje {_features(drawn)}. Najsilniejsza wygrywa "
        f"zawsze, gdy jest wśród nich, czyli z szansą {drawn}/{features}.",
    )


def second_in_the_root(rng: Random) -> Question:
    features, drawn = rng.randint(5, 12), rng.randint(2, 4)
    answer = Fraction(drawn, features) * Fraction(features - drawn, features - 1)
    return Question(
        f"Las dostał {_features(features)} i ma max_features={drawn}. W korzeniu największy zysk daje zawsze glukoza, "
        "a drugi z kolei BMI. Jaka jest szansa, że korzeń danego drzewa dzieli według BMI?",
        answer,
        f"BMI musi zostać wylosowane (szansa {drawn}/{features}), a glukoza musi być wśród cech pominiętych "
        f"({features - drawn} z pozostałych {features - 1}). Iloczyn to {answer}. W baggingu BMI nie trafiłoby do "
        "korzenia nigdy.",
    )


def one_step_of_boosting(rng: Random) -> Question:
    labels, rate = [0, 1, *rng.choices([0, 1], k=2)], Fraction(rng.choice([2, 4, 5]), 10)
    rng.shuffle(labels)
    guesses = [Fraction(rng.randint(2, 8), 10) for _ in labels]
    residuals = [label - guess for label, guess in zip(labels, guesses, strict=True)]
    mean = sum(residuals, Fraction()) / len(labels)
    if abs(mean) < 0.15 or mean == residuals[0]:  # rounding could hide a mistake
        return one_step_of_boosting(rng)
    answer = guesses[0] + rate * mean
    return Question(
        "Boosting dodaje poprawki wprost do przewidywań. W jednym liściu nowego drzewa są tylko te cztery osoby, "
        f"a liść podaje ich średnią resztę. Tempo uczenia to {decimal(rate)}. Ile poda teraz model dla osoby A?",
        answer,
        f"Reszta to etykieta minus przewidywanie: {', '.join(map(decimal, residuals))}. Średnia to {decimal(mean)}, "
        f"więc osoba A dostaje {decimal(guesses[0])} {'+' if mean > 0 else '-'} {decimal(rate)} · "
        f"{decimal(abs(mean))} = {decimal(answer)}.",
        table=[["osoba", *"ABCD"], ["etykieta", *labels], ["przewidywanie", *map(decimal, guesses)]],
    )


def three_steps_of_boosting(rng: Random) -> Question:
    label, rate, gap = rng.randint(0, 1), Fraction(rng.randint(1, 4), 10), Fraction(rng.randint(4, 8), 10)
    guesses = [abs(label - gap * (1 - rate) ** done) for done in range(4)]
    return Question(
        f"Dla osoby z etykietą {label} boosting podaje {decimal(guesses[0])}. Każde nowe drzewo bezbłędnie przewiduje "
        f"jej aktualną resztę, a poprawka, przy tempie uczenia {decimal(rate)}, dodaje się wprost do przewidywania. "
        "Ile poda model po dołożeniu trzech drzew?",
        guesses[-1],
        f"Każde drzewo usuwa {decimal(rate)} tej reszty, która jeszcze została, więc poprawki maleją. Kolejne "
        f"przewidywania to {', '.join(map(decimal, guesses[1:]))}.",
    )


def noise_that_ranks_higher(rng: Random) -> Question:
    """The column with fewer values may have the larger ones, which a tree does not notice."""
    names = ["szum_a", "szum_b"]
    many, few = rng.sample(names, 2)
    values = {many: rng.randrange(100, 600, 50), few: rng.randint(2, 4)}
    largest = dict(zip(names, rng.sample([1, rng.randrange(100, 1000, 100)], 2), strict=True))
    answer = f"{many}, bo daje więcej progów do wypróbowania"
    options = [
        answer,
        f"{few}, bo dzieli wiersze na większe grupy",
        f"{max(names, key=largest.__getitem__)}, bo ma większe wartości",
        "żadna, bo obie są tylko szumem",
    ]
    rng.shuffle(options)
    return Question(
        "Las nieprzyciętych drzew dostał dwie kolumny niezwiązane z chorobą. Która będzie miała wyraźnie wyższą "
        "ważność Giniego i dlaczego?",
        answer,
        f"W {many} progów jest {values[many] - 1}, a w {few} tylko {values[few] - 1}. Im ich więcej, tym "
        "łatwiej o taki, który przypadkiem oczyści węzeł w zbiorze uczącym. Skala cechy nie ma dla drzewa znaczenia.",
        table=[["kolumna", "różnych wartości", "od 0 do"], *([name, values[name], largest[name]] for name in names)],
        options=options,
    )


def importance_by_shuffling(rng: Random) -> Question:
    rows, right, drop = 50, rng.randint(40, 48), rng.randint(4, 14)
    first, second = rng.sample([-2, -1, 1, 2], 2)
    shuffled = [right - drop + each for each in (first, second, -first - second)]
    answer = Fraction(drop, rows)
    return Question(
        f"Model trafia w {right} z {rows} wierszy testowych. Po trzech przetasowaniach jednej kolumny trafiał kolejno "
        f"w {shuffled[0]}, {shuffled[1]} i {shuffled[2]}. Ile wynosi ważność permutacyjna tej kolumny, mierzona "
        "dokładnością?",
        answer,
        f"Średnia liczba trafień po przetasowaniu to {right - drop}, więc dokładność spada "
        f"o ({right} - {right - drop})/{rows} = {decimal(answer)}.",
    )
