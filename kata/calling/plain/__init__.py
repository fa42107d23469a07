"""A student's value as plain data, which is all that a test sees of it, in the same process or behind the fence.

`encoding` runs beside the student's code, and turns any value into tagged JSON. `decoding` trusts none of that JSON.
"""

import re
from dataclasses import dataclass

DEEPEST = 100
LARGEST = 16_000_000  # roughly, bytes of JSON
NODE_SIZE = 32  # what a value costs besides its text or cells

# The types of NumPy that are mere numbers, and those of pandas that can be built from a name.
ARRAY_TYPE = re.compile(r"[<>|]([biufc]\d\d?|[mM]8\[[a-zA-Z]{1,2}\])")
COLUMN_TYPE = re.compile(r"U?Int(8|16|32|64)|Float(32|64)|boolean|string|str|category")


class TooLarge(ValueError):
    pass


@dataclass
class Budget:
    left: int = LARGEST

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise TooLarge
