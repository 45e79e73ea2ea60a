"""The finished agent's settings, and the YAML file that holds them."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from groundup.reference import MIN_CONFIDENCE, ReflectionConfig, bad_value, parse_yaml, read_config, unknown_key
from groundup.reference.given.settings_file import as_settings
from groundup.state.errors import GroundupError
from groundup.state.text import decode

REFLECTION = "self_reflection_config"
MAX_BYTES = 1_000_000


class Config(NamedTuple):
    self_reflection_config: ReflectionConfig = ReflectionConfig()
    strategy: str = "read"  # or "tools": lesson 08's agent, which chooses its own searches
    threshold: float = 0.2  # the gate: refuse when no passage is this near
    passage_words: int = 90
    passages: int = 4  # how many the model is given, when the strategy is "read"
    rewrite_query: bool = False  # search again in other words when the gate refuses
    memory: bool = True
    min_confidence: float = MIN_CONFIDENCE  # lesson 26's gate: an answer that is less sure is unverified

    def as_dict(self) -> dict[str, Any]:
        return self._asdict() | {REFLECTION: self.self_reflection_config._asdict()}


# The agent of the core course: lesson 08's passages, gate and loop.
CORE_AGENT = Config(strategy="tools", threshold=0.35, passage_words=20)


def load_config(path: str | os.PathLike[str], agent: str | None = None) -> Config:
    """Return one agent's settings from a YAML file."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise ValueError("It is over the limit of 1 MB for a file of settings. Is it the right file?")
        return _chosen(parse_yaml(decode(data)), agent)
    except OSError as error:
        raise GroundupError(f"{path} cannot be opened ({error.strerror}). Check the path after --config.") from None
    except UnicodeDecodeError:
        raise GroundupError(f"{path} is not a text file. Save it again as UTF-8.") from None
    except ValueError as error:
        raise GroundupError(f"{path}: {error}") from None


def _chosen(settings: dict[str, Any], agent: str | None) -> Config:
    """Settings outside `agents` apply to them all. Every agent's are checked, so a slip is found at once."""
    shared = _with(Config(), {key: value for key, value in settings.items() if key != "agents"}, "agents")
    agents = {}
    for name, own in _by_name(settings.get("agents")).items():
        if name in (*Config._fields, *ReflectionConfig._fields):
            raise ValueError(f"{name} is a setting, but stands where an agent's name should. Indent it further.")
        try:
            agents[str(name)] = _with(shared, as_settings(own, "An agent"))
        except ValueError as error:
            raise ValueError(f"In the agent {name}: {error}") from None
    if agent is None and len(agents) <= 1:
        return next(iter(agents.values()), shared)
    if agent not in agents:
        problem = "It has several agents" if agent is None else f"It has no agent called {agent}"
        raise ValueError(f"{problem}. " + (f"Choose with --agent: {', '.join(agents)}." if agents else "Drop --agent."))
    return agents[agent]


def _by_name(agents: Any) -> dict[str, Any]:
    """Agents may also be a list, in which each has a `name`."""
    if not isinstance(agents, list):
        return as_settings(agents, "agents")
    blocks = [dict(as_settings(block, "An agent")) for block in agents]
    named = {str(block.pop("name", number)): block for number, block in enumerate(blocks, start=1)}
    if len(named) < len(blocks):
        raise ValueError("Two agents have the same name. Rename one.")
    return named


def _with(config: Config, settings: dict[str, Any], *other_keys: str) -> Config:
    """The four reflection settings may stand in their block, or by themselves."""
    reflection = as_settings(settings.get(REFLECTION), REFLECTION).copy()
    if outside := [key for key in reflection if key in Config._fields]:
        raise ValueError(f"{outside[0]} belongs beside {REFLECTION}, not inside it. Indent it less.")
    for key, value in settings.items():
        if key in ReflectionConfig._fields:
            if key in reflection:
                raise ValueError(f"{key} is set both inside {REFLECTION} and outside it. Keep one.")
            reflection[key] = value
        elif key not in Config._fields:
            raise ValueError(unknown_key(key, [*Config._fields, *ReflectionConfig._fields, *other_keys]))
        elif key != REFLECTION:
            if complaint := bad_value(key, value, Config._field_defaults[key]):
                raise ValueError(complaint)
            config = config._replace(**{key: value})
    return config._replace(self_reflection_config=read_config(config.self_reflection_config._asdict() | reflection))
