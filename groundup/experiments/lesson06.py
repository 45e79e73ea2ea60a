"""Lesson 06's experiment: a protocol's rule, on eight dev questions that need one tool."""

from functools import partial
from itertools import product

from acme_datasets import ONE_TOOL_QUESTIONS
from groundup import reference
from groundup.experiments.prompts import Marked, check_prompt, mark_as_recorded, score_prompt
from groundup.models import ask, keeping_prompts
from groundup.views import table
from groundup.views.display import Markup


def _mark(item: reference.Question, rule: str) -> Marked:
    with keeping_prompts() as prompts:
        answer = reference.one_step_agent(item["question"], rule=rule)
    if answer is None:  # it asked for a second tool. The request is the same again, so its reply replays
        said = [message["content"] for message in prompts[-1][-2:]] + [ask(prompts[-1], stop=reference.STOP)]
        return Marked(item["question"], item["expected"], "\n".join(said), False)
    return Marked(item["question"], item["expected"], answer, reference.is_correct(answer, item["expected"]))


def score_protocol(rule: str, live: bool = False) -> Markup | None:
    """Score a rule on five calculations and three counts of days."""
    check_prompt(rule)
    return score_prompt(partial(_mark, rule=rule), ONE_TOOL_QUESTIONS, live, calls_each=2)


def mark_parts(insist: bool = True, plan: bool = True) -> list[Marked]:
    """The defaults are the prompt that the lesson sets out to mend."""
    return mark_as_recorded(partial(_mark, rule=reference.assemble_protocol(insist, plan)), ONE_TOOL_QUESTIONS)


def compare_protocols() -> Markup:
    """Show the score of every rule that `assemble_protocol` can make."""
    rows = []
    for parts in product((False, True), repeat=2):
        marks = mark_parts(*parts)
        rows.append([*("yes" if part else "no" for part in parts), sum(each.right for each in marks)])
    return table(["insist", "plan", f"right, of {len(ONE_TOOL_QUESTIONS)}"], rows)
