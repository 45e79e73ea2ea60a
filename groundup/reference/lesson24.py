"""Lesson 24: a prompt that gains rules from its own failures, and keeps only those that a validation set likes."""

import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from groundup.models import Message, ask, embed
from groundup.reference.given.turns import worked_prompt
from groundup.reference.lesson03 import dot
from groundup.reference.lesson10 import CLAIM_INSTRUCTION, claim_is_right, claim_messages, verify_claim

Failure = tuple[str, str, list[str]]  # a note, the model's draft, and the verifier's flaws


def prompt_with(rules: Sequence[str]) -> str:
    """Return lesson 10's instruction, with each rule on a line beneath it."""
    return "\n".join([CLAIM_INSTRUCTION, *rules])


def draft_with(note: str, rules: Sequence[str]) -> str:
    """Ask for a claim once, with these rules in the system message."""
    return ask([{"role": "system", "content": prompt_with(rules)}, *claim_messages(note)[1:]])


def mark_claims(items: Sequence[dict[str, Any]], rules: Sequence[str]) -> list[bool]:
    """Say of each item whether its note is drafted right at the first try, by the answer key."""
    return [claim_is_right(draft_with(item["note"], rules), item["expected"]) for item in items]


def collect_failures(notes: Sequence[str], rules: Sequence[str]) -> list[Failure]:
    """Draft each note once, and return those whose drafts have flaws."""
    failures = []
    for note in notes:
        draft = draft_with(note, rules)
        if flaws := verify_claim(note, draft).flaws:
            failures.append((note, draft, flaws))
    return failures


EDIT_RULE = (
    "You improve a prompt by adding one rule to it. The rule must hold for every input, "
    "so it gives no single input's answer. If flaws are shown, state exactly what they require. "
    "Reply with the rule alone, on one line."
)
EDIT_CUE = "What rule should be added?"
EDIT_EXAMPLES = [
    (
        "Prompt: Write a slogan for the shop.\nInput: A bakery.\n"
        "Output: We bake our bread by hand every single morning!\n"
        f"Flaws: It has 9 words, and the limit is 6. It has an exclamation mark.\n{EDIT_CUE}",
        "A slogan must have 6 words at most, and no exclamation mark.",
    ),
    (f"Prompt: Give the letter a title.\n{EDIT_CUE}", "A title must name the letter's main subject."),
]


def edit_messages(rules: Sequence[str], failures: Sequence[Failure]) -> list[Message]:
    """Return the messages that ask for one more rule. They hold no expected answer."""
    reports = [f"Input: {note}\nOutput: {draft}\nFlaws: {' '.join(flaws)}" for note, draft, flaws in failures]
    return worked_prompt(EDIT_RULE, EDIT_EXAMPLES, "\n".join([f"Prompt: {prompt_with(rules)}", *reports, EDIT_CUE]))


def propose_rule(rules: Sequence[str], failures: Sequence[Failure], seed: int = 0) -> str:
    """Ask the model for one more rule, and return it on one line."""
    return " ".join(ask(edit_messages(rules, failures), temperature=0.5, seed=seed, max_tokens=80).split())


def rule_from_failures(notes: Sequence[str], rules: Sequence[str], number: int) -> str:
    """Try this round's four notes, and propose a rule from those that fail. If none does, propose nothing."""
    failures = collect_failures(notes[4 * number : 4 * number + 4], rules)
    return propose_rule(rules, failures, seed=number) if failures else ""


def rule_at_random(rules: Sequence[str], number: int) -> str:
    """Propose a rule without seeing any failure. Each round draws a new one."""
    return propose_rule(rules, [], seed=number)


class Edit(NamedTuple):
    rule: str
    score: int  # of the rules kept so far, with this one added
    kept: bool


def climb(
    propose: Callable[[list[str], int], str], score: Callable[[list[str]], int], rounds: int
) -> tuple[list[str], list[Edit]]:
    """Begin with no rules, try one more in each round, and return (the rules kept, an Edit for each rule tried).

    `propose(rules, number)` gives a rule, from those kept so far and the round's number, counted from 0.
    Add it at the end, and keep it only if `score` of that list is higher than the best so far. A tie is not enough.
    A rule that is empty, or is already kept, uses up its round: it is not scored, and gets no Edit.
    One that was dropped may be tried again.
    Scoring is slow, so score the empty list once, at the start, and then at most once in each round.
    """
    rules: list[str] = []
    edits = []
    best = score([])
    for number in range(rounds):
        rule = propose(rules, number)
        if not rule or rule in rules:
            continue
        new = score([*rules, rule])
        edits.append(Edit(rule, new, new > best))
        if new > best:
            rules, best = [*rules, rule], new
    return rules, edits


def best_by_luck(chance: float, size: int, prompts: int, generator: random.Random) -> float:
    """Mark some equally good prompts on a set of `size` questions, and return the best one's share of right answers.

    Mark one prompt after another. Each answer takes one `generator.random()`, and is right if that is below `chance`.
    """
    return max(sum(generator.random() < chance for _ in range(size)) for _ in range(prompts)) / size


def distinct_rules(rules: Sequence[str], similarity: float = 0.85) -> list[str]:
    """Return the rules in order, without any that repeats one which was kept before it.

    A rule repeats another if the `dot` of their embeddings is `similarity` or more.
    """
    kept: list[str] = []
    for rule in rules:
        if all(dot(embed(rule), embed(other)) < similarity for other in kept):
            kept.append(rule)
    return kept


class Entry(NamedTuple):
    rule: str
    helped: int
    harmed: int


def count_rules(rules: Sequence[str], mark: Callable[[list[str]], list[bool]]) -> list[Entry]:
    """Try each rule alone, and return an Entry for each, highest `helped - harmed` first. Ties keep their order.

    `mark(some rules)` says of each validation note whether it came out right. A rule has helped a note that
    was wrong with no rules, and is right with it. It has harmed one that was right, and is now wrong.
    Marking is slow, so mark the empty list once, and each rule once.
    """
    before = mark([])
    entries = []
    for rule in rules:
        pairs = list(zip(before, mark([rule])))
        entries.append(Entry(rule, pairs.count((False, True)), pairs.count((True, False))))
    return sorted(entries, key=lambda entry: entry.harmed - entry.helped)


def playbook_rules(entries: Sequence[Entry]) -> list[str]:
    """Return the rules that helped more notes than they harmed."""
    return [entry.rule for entry in entries if entry.helped > entry.harmed]
