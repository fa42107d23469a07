def test_dowolny_napis(odwroc, los):
    znaki = los.choice(list("abcdef"), 9).tolist()
    odwroc("".join(znaki)).rowna_sie("".join(reversed(znaki)), "Znaki idą od końca.")


def test_dowolna_liczba(policz_samogloski, los):
    liczba = int(los.integers(4, 50))
    policz_samogloski("ta" * liczba).rowna_sie(liczba, "Co drugi znak to samogłoska.")
