"""Work out a package's `__all__`, so that no list repeats what its modules say."""

from types import ModuleType
from typing import Any


def own_names(scope: dict[str, Any]) -> list[str]:
    """Return the public names in a package's globals, less what its modules only import, such as `math` or `ask`."""

    def is_imported(name: str, value: object) -> bool:
        is_named_so = name in (getattr(value, "__name__", None), getattr(value, "_name", None))
        return is_named_so and not str(getattr(value, "__module__", "")).startswith(scope["__name__"])

    public = {name: value for name, value in scope.items() if name[0] != "_" and not isinstance(value, ModuleType)}
    return sorted(name for name, value in public.items() if not is_imported(name, value))
