import pytest

from groundup import GroundupError
from groundup.assistant import Config, load_config
from groundup.reference import ReflectionConfig

BLOCK = "self_reflection_config:\n  max_attempts: 2\n  response_selection_mode: auto\n"
TWO = "threshold: 0.5\nmax_attempts: 4\nagents:\n  a:\n    max_attempts: 0\n  b:\n    strategy: tools\n"


@pytest.fixture
def load(tmp_path):
    def read(text, agent=None, encoding="utf-8"):
        (tmp_path / "c.yaml").write_text(text, encoding=encoding, newline="")
        return load_config(tmp_path / "c.yaml", agent)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        BLOCK,
        "# café\r\n" + BLOCK.replace("\n", "\r\n"),
        "max_attempts: 2\nresponse_selection_mode: 'auto'",
        "agents:\n  only:\n    " + BLOCK.replace("\n", "\n    "),
        "agents:\n  - name: only\n    " + BLOCK.replace("\n", "\n    "),
    ],
)
def test_the_ways_of_writing_it(load, text, encoding):
    assert load(text, encoding=encoding) == Config(ReflectionConfig(max_attempts=2, response_selection_mode="auto"))


@pytest.mark.parametrize("text", ["", "# nothing", "self_reflection_config:", "agents:\n  a:"])
def test_every_field_is_optional(load, text):
    assert load(text) == Config()


def test_each_agent_adds_to_the_shared_settings(load):
    assert load(TWO, "a") == Config(ReflectionConfig(max_attempts=0), threshold=0.5)
    assert load(TWO, "b") == Config(ReflectionConfig(max_attempts=4), threshold=0.5, strategy="tools")


@pytest.mark.parametrize(
    ("text", "agent", "words"),
    [
        (BLOCK.replace("max_attempts", "max_atempts"), None, "max_atempts. Did you mean max_attempts. The choices"),
        (BLOCK.replace("_config", "_conf"), None, "Did you mean self_reflection_config"),
        (BLOCK.replace("auto", "fastest"), None, "'fastest', but must be one of: best, aggregate, auto"),
        (BLOCK.replace("auto", "[best]"), None, "a list or a block"),
        *((f"max_attempts: {value}", None, "whole number from 0 to 10") for value in (-1, 11, 1.5, "true", "two", "")),
        ("self_reflection: 'false'", None, "true or false"),
        ("threshold: .nan", None, "number from -1 to 1"),
        ("min_confidence: 75", None, "number from 0 to 1"),
        ("max_attempts: 1\nmax_attempts: 2", None, "Line 2 sets max_attempts a second time"),
        ("max_attempts: 1\n" + BLOCK, None, "both inside"),
        (BLOCK.replace("  ", "\t"), None, "Line 2 is not valid YAML"),
        ("max_attempts:2", None, "space after the colon"),
        ("a: !!python/object/apply:print [1]", None, "not valid YAML"),
        ("[" * 5000, None, "nested too deeply"),
        ("#" * 1_000_001, None, "1 MB"),
        (BLOCK + "  rewrite_query: true", None, "belongs beside"),
        ("agents:\n  a:\n  self_reflection_config:", None, "Indent it further"),
        (TWO, None, "Choose with --agent: a, b"),
        (TWO, "c", "no agent called c"),
        (TWO.replace("tools", "tool"), "a", "In the agent b"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_named(load, text, agent, words):
    with pytest.raises(GroundupError, match=words) as error:
        load(text, agent)
    assert "c.yaml" in str(error.value)
