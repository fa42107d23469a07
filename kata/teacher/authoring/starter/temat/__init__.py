"""Wszystko, co dotyczy tematu ćwiczenia. Studenci dostają ten katalog, więc nic w nim nie może rozwiązywać kroku."""

# Wczytane z góry, żeby przy ocenie nie czekał na nie każdy krok każdej pracy.
LIBRARIES = ("sklearn.linear_model", "matplotlib.pyplot")
