"""Wszystko, co dotyczy tematu ćwiczenia. Studenci dostają ten katalog, więc nic w nim nie może rozwiązywać kroku."""
