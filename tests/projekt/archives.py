"""Submissions' containers, built in memory."""

import io
import json
import tarfile
import zipfile


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def zipped_without_the_flag(files, encoding):
    """As Windows and macOS write names: in their own encoding, and with nothing that says so."""
    stand_ins = {name: f"<{number}>".ljust(len(name.encode(encoding)), "~") for number, name in enumerate(files)}
    content = zipped({stand_ins[name]: data for name, data in files.items()})
    for name, stand_in in stand_ins.items():
        content = content.replace(stand_in.encode(), name.encode(encoding))
    return content


def with_a_password(content):
    flags = content.rindex(b"PK\x01\x02") + 8
    return content[:flags] + bytes([content[flags] | 1]) + content[flags + 1 :]


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode=mode) as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return content.getvalue()


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "def gini(): 1"}, *code]}).encode()
