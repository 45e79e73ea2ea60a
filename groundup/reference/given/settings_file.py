"""Read YAML that a person typed, and say exactly what is wrong with it."""

import difflib
from collections.abc import Collection
from typing import Any

MODES = ("best", "aggregate", "auto")
CHOICES = {"response_selection_mode": MODES, "strategy": ("read", "tools")}
RANGES = {
    "max_attempts": (0, 10),
    "threshold": (-1, 1),
    "min_confidence": (0, 1),
    "passage_words": (5, 150),
    "passages": (1, 20),
}


def parse_yaml(text: str) -> dict[str, Any]:
    """Return the settings in some YAML, as a dict. Raise ValueError, with the line, if it is not valid."""
    import yaml  # here, since the core lessons need nothing compiled

    class NoRepeats(yaml.SafeLoader):
        """PyYAML lets the later of two equal keys win in silence."""

        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
            keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
            seen = set()
            for key in keys:
                if key.value in seen:
                    raise ValueError(
                        f"Line {key.start_mark.line + 1} sets {key.value} a second time. Keep one of them."
                    )
                seen.add(key.value)
            return super().construct_mapping(node, deep)

    try:
        return as_settings(yaml.load(text, NoRepeats), "The file")
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "it cannot be read")
        raise ValueError(
            f"{f'Line {mark.line + 1}' if mark else 'It'} is not valid YAML ({problem}). "
            "Indent with spaces, not tabs, and put a space after each colon."
        ) from None
    except RecursionError:
        raise ValueError("It is nested too deeply to be a file of settings.") from None


def as_settings(value: Any, name: str) -> dict[str, Any]:
    """Return a block of settings. One that is left empty has none."""
    if value is not None and not isinstance(value, dict):
        raise ValueError(f"{name} should hold lines of the form `key: value`, with a space after the colon.")
    return value or {}


def unknown_key(key: Any, choices: Collection[str]) -> str:
    """Return a sentence that names a key that does not exist, the nearest that does, and all of them."""
    close = difflib.get_close_matches(str(key).lower(), choices, n=1)
    guess = f" Did you mean {close[0]}?" if close else ""
    return f"There is no setting called {key}.{guess} The choices are: {', '.join(choices)}."


def bad_value(key: str, value: Any, default: Any) -> str | None:
    """Return a sentence on what a setting should be, or None if its value is good."""
    if key in CHOICES:
        good, wanted = value in CHOICES[key], f"one of: {', '.join(CHOICES[key])}"
    elif isinstance(default, bool):
        good, wanted = isinstance(value, bool), "true or false"
    else:
        (low, high), whole = RANGES[key], isinstance(default, int)
        good = type(value) in ((int,) if whole else (int, float)) and low <= value <= high
        wanted = f"a {'whole ' if whole else ''}number from {low} to {high}"
    shown = "empty" if value is None else "a list or a block" if isinstance(value, list | dict) else repr(value)[:60]
    return None if good else f"{key} is {shown}, but must be {wanted}."
