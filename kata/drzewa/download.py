"""Fetches the course's original table. dane/README.md credits it."""

from pathlib import Path

import pooch

from kata.course import BadInput, Fault

URL = (
    "https://raw.githubusercontent.com/MicrosoftLearning/mslearn-dp100/"
    "d82038dd1ffb2a2d0fa0f91dba7ca84099924eb4/data/diabetes.csv"
)
SHA256 = "09623597fa5f11bf0329eddc98c82d01ce32fc50476b4f6c39e8d7c37ce93cf7"


def download(root: Path) -> Path:
    """Pooch writes to a temporary file, and moves it into place only if the checksum is right."""
    path = root / "dane" / "oryginal.csv"
    if path.exists() and pooch.file_hash(str(path)) != SHA256:
        raise BadInput(f"Plik {path} już istnieje i różni się od oryginału. Przenieś go albo usuń.")
    pooch.get_logger().setLevel("ERROR")
    try:
        pooch.retrieve(URL, f"sha256:{SHA256}", fname=path.name, path=path.parent)
    except OSError as error:
        raise Fault(f"Nie udało się pobrać tabeli. Sprawdź połączenie z siecią.\n({error})") from error
    except ValueError as error:
        raise Fault("Pobrany plik ma złą sumę kontrolną SHA-256, więc nie został zapisany.") from error
    return path
