def odwroc(napis: str) -> str:
    """Zwróć napis czytany od końca."""
    raise NotImplementedError


def policz_samogloski(napis: str) -> int:
    """Zwróć liczbę samogłosek (aąeęioóuy) w napisie z małych liter."""
    raise NotImplementedError
