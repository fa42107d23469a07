"""Puts `kata/` into a wheel, or the project's folder on the path after `pip install -e .`.

Left to itself, Hatchling would write that folder's name in UTF-8. Python before 3.12.4 reads it in Windows' code page,
and then does not find the project, or does not even start, if the name has a Polish letter. So we write it in ASCII.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AddKata(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            self._scratch = TemporaryDirectory()
            file = Path(self._scratch.name) / "kata_folder.pth"
            file.write_text(f"import sys; sys.path.append({self.root!a})\n", "ascii")
            build_data["force_include_editable"][str(file)] = file.name
        else:
            build_data["force_include"][str(Path(self.root, "kata"))] = "kata"
