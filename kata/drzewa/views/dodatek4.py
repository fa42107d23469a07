import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from kata import pages
from kata.drzewa.scene import Scene, View


def sciezka_decyzji(scene: Scene) -> View:
    tree = DecisionTreeClassifier(max_depth=3, random_state=42).fit(scene.X, scene.y)
    position = tree.predict(scene.X_test).argmax()
    patient = scene.X_test.iloc[position]
    reasons = [
        f"{name} wynosi {patient[name]:g} ({'najwyżej' if sign == '<=' else 'więcej niż'} {threshold:.5g})"
        for name, sign, threshold in scene.call("sciezka_decyzji", tree, patient)
    ]
    verdict = "cukrzycę" if tree.predict(scene.X_test)[position] else "brak cukrzycy"
    yield f"U jednej z osób ze zbioru testowego drzewo o głębokości 3 przewiduje {verdict}, bo {', '.join(reasons)}."


def waznosc_grup(scene: Scene) -> View:
    name = scene.X.corrwith(scene.y).abs().idxmax()
    X, X_test = (table.assign(kopia=table[name]) for table in (scene.X, scene.X_test))
    forest = RandomForestClassifier(50, random_state=42).fit(X, scene.y)
    groups = {name: [name], "jej kopia": ["kopia"], "obie naraz": [name, "kopia"]}
    drops = scene.call("waznosc_grup", forest, X_test, scene.y_test, groups, np.random.default_rng(42))
    yield pages.table({"co tasujemy": group, "spadek dokładności": float(drops[group])} for group in groups)
    if drops["obie naraz"] > max(drops[name], drops["jej kopia"]):
        yield "Osobno każda z dwóch kolumn wydaje się mniej ważna, bo las może wtedy korzystać z drugiej."
    else:
        yield "Tasowanie obu kolumn naraz nie kosztuje tu więcej niż tasowanie jednej z nich."
