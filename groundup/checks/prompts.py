"""What the checks ask of any prompt that a learner writes. How good it is, only a model's score can say."""

from groundup.checks.spec import Exercise, Where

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


def what_was_checked(exercise: Exercise) -> str:
    """A pass must not be taken for praise: nonsense in the right form passes too."""
    wanted = "; ".join(case.expected.description for case in exercise.cases)
    return (
        f"Checked: {wanted}. Not checked: what your words mean, or whether a model obeys them. Only a score says that."
    )
