import pandas as pd
import pytest

from kata.course import BadInput
from kata.drzewa import table
from kata.drzewa.dane import foldy, kandydaci_alfa, podzial, wczytaj
from kata.drzewa.synthetic import generate

PATIENTS = generate(150, seed=0)
CLEAN = PATIENTS.to_csv(index=False, lineterminator="\n")
POLISH = PATIENTS.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")


def with_cell(row, column, text):
    changed = PATIENTS.astype(object)
    changed.loc[row, column] = text
    return changed.to_csv(index=False)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        POLISH.encode("utf-8-sig"),
        ("Pacjenci z Łodzi (Diabetic: tak lub nie);;\r\n;;\r\n" + POLISH + ";;;;\r\n\r\n").encode("cp1250"),
        CLEAN.upper().replace(",", ", ").replace("\n", "\n\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        PATIENTS.assign(uwagi='a, "b"\nc').iloc[:, ::-1].to_csv(quoting=1).encode(),
    ],
    ids=["clean", "polish_excel", "title_and_empty_rows", "case_and_spaces", "old_mac", "order_and_extra_columns"],
)
def test_a_table_as_people_save_it_equals_the_clean_one(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    pd.testing.assert_frame_equal(wczytaj(tmp_path / "t.csv"), PATIENTS, check_exact=True)


BAD = {
    "brakuje kolumny BMI": PATIENTS.drop(columns="BMI").to_csv(index=False),
    "kolumna Age się powtarza": PATIENTS.assign(AGE=1).to_csv(index=False),
    "brakuje nagłówka z kolumną Diabetic": "",
    "wiersz 7, kolumna Age: komórka jest pusta": with_cell(5, "Age", ""),
    "wiersz 9, kolumna BMI: 'b.d.' nie jest liczbą": "tytuł\n\n" + with_cell(5, "BMI", "b.d."),
    "wiersz 2, kolumna BMI: 'inf' nie jest liczbą": with_cell(0, "BMI", "inf"),
    "wiersz 3, kolumna Diabetic: jest 2": with_cell(1, "Diabetic", 2),
    "wiersz 2 ma więcej pól": CLEAN.replace(".", ","),
    "tylko jedna klasa": PATIENTS.assign(Diabetic=1).to_csv(index=False),
    "za mało wierszy: 99": PATIENTS.head(99).to_csv(index=False),
    "za mało wierszy rzadszej klasy: 3": PATIENTS.assign(Diabetic=[1] * 3 + [0] * 147).to_csv(index=False),
    "żadna cecha nie odróżnia": PATIENTS.assign(**dict.fromkeys(table.FEATURES, 1)).to_csv(index=False),
}


@pytest.mark.parametrize("says", BAD)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, says):
    (tmp_path / "t.csv").write_text(BAD[says], "utf-8", newline="")
    with pytest.raises(BadInput, match=says):
        wczytaj(tmp_path / "t.csv")


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(BadInput, match="Nie ma pliku"):
        wczytaj(tmp_path / "t.csv")
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(BadInput, match="ponad 100 MB"):
        wczytaj(tmp_path / "t.csv")


def test_the_generator_repeats_and_the_shipped_table_is_of_its_kind():
    pd.testing.assert_frame_equal(generate(150, seed=0), PATIENTS)
    assert not generate(150, seed=1).equals(PATIENTS)
    shipped, fresh = wczytaj(), generate(10_000, seed=5)
    assert (len(shipped), shipped["Diabetic"].sum(), shipped["PatientID"].is_unique) == (10_000, 3333, True)
    assert shipped.groupby("Diabetic").mean().to_numpy() == pytest.approx(fresh.groupby("Diabetic").mean(), rel=0.06)


def test_the_course_settings_come_in_one_call_each():
    X, X_test, y, y_test = podzial()
    assert (X.shape, X_test.shape, list(X), y_test.sum()) == ((8000, 8), (2000, 8), table.FEATURES, 667)
    assert [len(rows) for _, rows in foldy().split(X, y)] == [1600] * 5
    alphas = kandydaci_alfa(X, y)
    assert len(alphas) == 12 and alphas == sorted(alphas) and alphas[0] > 0
