"""Testy jawne (`jawne/`) widzi każdy. Test dostaje w argumencie funkcję z `zadania/`, wywołuje ją i sprawdza wynik."""
