"""What a test gets in place of an object that is not plain data, such as a model or a figure."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

_PLAIN_DATA = ("builtins.", "numpy.ndarray", "pandas.")  # a test relies on their methods, which a portrait lacks


@dataclass(frozen=True)
class Answer:
    """Stands for a method without arguments, such as `get_params`."""

    value: Any

    def __call__(self) -> Any:
        return self.value


class Portrait:
    """It has the object's class name, its text and the attributes that `traits` lists. It equals only itself."""

    _kinds: tuple[str, ...] = ()
    _text = ""
    _traits: dict[str, Any] = {}

    def __getattr__(self, name: str) -> Any:
        # NumPy would follow a pointer given in `__array_interface__`.
        if name.startswith("_") or name not in self._traits:
            known = ", ".join(self._traits) or "none"
            raise AttributeError(f"a test sees no {name!r} of a returned {type(self).__name__}; its traits: {known}")
        return self._traits[name]

    def __repr__(self) -> str:
        return self._text


@lru_cache(200)
def portrait_class(name: str) -> type[Portrait]:
    """Named as the object's own class, which is how messages name a value."""
    return type(name, (Portrait,), {})


def full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def is_a(value: Any, kind: type | str) -> bool:
    """`isinstance`, also for a portrait. A class's full name saves importing it."""
    if not isinstance(value, Portrait):
        return not isinstance(kind, str) and isinstance(value, kind)
    name = kind if isinstance(kind, str) else full_name(kind)
    return name in value._kinds and not name.startswith(_PLAIN_DATA)
