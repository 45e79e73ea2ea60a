"""What the checks ask of any prompt that a learner writes. How good it is, only a model's score can say."""

from groundup.checks.spec import Where

IS_RULE_AND_EXAMPLES = Where(
    "a rule and a list of examples",
    lambda got: len(got) == 2 and isinstance(got[0], str) and isinstance(got[1], list | tuple),
)
EXAMPLES_ARE_PAIRS = Where(
    "a list of (prompt, reply) pairs",
    lambda got: all(isinstance(pair, list | tuple) and list(map(type, pair)) == [str, str] for pair in got),
)


def holding(*parts: str) -> Where:
    return Where(f"text that holds {' and '.join(map(repr, parts))}", lambda got: all(part in got for part in parts))
