def odwroc(napis: str) -> str:
    return napis


def policz_samogloski(napis: str) -> int:
    return sum(znak in "aąeęioóuy" for znak in napis)
