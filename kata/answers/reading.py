"""Reads the answers whole, with a Markdown parser and in any usual encoding."""

from dataclasses import replace
from pathlib import Path

from markdown_it import MarkdownIt

from kata.answers import FILE_NAME, roughly
from kata.answers.sections import PROSE, Sheet, split
from kata.common.decoding import Damaged, decode_whole
from kata.course import Course, Question

_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")


def read_sheet(course: Course, content: bytes) -> Sheet:
    try:
        return split(course, decode_whole(content), _parsed_lines)
    except Damaged as error:
        return replace(roughly(course, content), doubt=str(error))


def sheet_in(course: Course, folder: Path) -> Sheet:
    path = folder / FILE_NAME
    return read_sheet(course, path.read_bytes() if path.is_file() else b"")


def read_answers(course: Course, folder: Path | None) -> dict[Question, str]:
    return sheet_in(course, folder).answers if folder else {}


def _parsed_lines(lines: list[str]) -> dict[int, int]:
    levels: dict[int, int] = {}
    for token in _BLOCKS.parse("\n".join(lines)):
        if token.level == 0 and token.map and token.type in ("heading_open", "paragraph_open", "blockquote_open"):
            first, end = token.map
            levels |= dict.fromkeys(range(first, end), PROSE)
            if token.type == "heading_open":  # an underlined one is the line above its underline
                levels[max(first, end - 2)] = int(token.tag[1])
    return levels
