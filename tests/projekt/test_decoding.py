"""A text comes back as it was written, however little it looks like prose."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kata.answers.reading import read_sheet
from kata.common.decoding import decode, decode_whole
from kata.course import BadInput
from kata.teacher.files.spreadsheets import read_bytes
from kata.teacher.people.rosters import read_roster
from tests.projekt.helpers import COURSE

PIECES = ["liście", "Żółć", "Łęk", " ", "\r\n", "|-|", "odchylenie_cv", "2**4", "„”", '<meta charset="koi8-r">', ";"]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=40).map("".join),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1250"]),
)
@example("- `liście`\n- <img src=x onerror='window.ran = 1'>\n|" + "odchylenie_cv|" * 8 + "\n|" + "-|" * 8, "utf-8")
def test_a_text_survives_every_usual_encoding(text, encoding):
    assert decode_whole(text.encode(encoding)) == text


@pytest.mark.parametrize("stray", ["Łódź".encode() + "Żółć".encode("cp1250"), b"\x81\x88"])
def test_bytes_of_no_one_encoding_cost_only_themselves(stray):
    assert decode(b"Zadanie 2: nie, bo " + stray).startswith("Zadanie 2: nie, bo ")


@pytest.mark.parametrize("stray", [b"\xb9", b"\x81", b"\xc5"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_one_bad_byte_is_named_and_garbles_nothing_else(stray, encoding):
    sheet = read_sheet(COURSE, "## Pytanie 1\nżółć ".encode(encoding) + stray)
    assert list(sheet.answers.values()) == ["żółć \ufffd"] and "uszkodzony znak" in sheet.doubt
    with pytest.raises(BadInput, match="uszkodzony znak"):
        read_roster("praca\nŻółta\n".encode(encoding) + stray, "lista.csv", COURSE)


def test_a_missing_roster_is_named_in_polish(tmp_path):
    with pytest.raises(BadInput, match=r"^Nie ma pliku .*lista\.csv\.$"):
        read_bytes(tmp_path / "lista.csv")


def test_an_empty_file_is_an_empty_text_and_no_warning(caplog):
    assert (decode_whole(b""), decode_whole("".encode("utf-8-sig")), caplog.text) == ("", "", "")
