"""Print the tables of docs/results.md, from the shipped recordings.

python benchmarks/course.py
"""

from collections.abc import Callable, Iterator, Sequence

from figures import change, markdown, rate

from acme_datasets import GATE_SETS, GRADING_PAIRS, LOOK_UP_KINDS, TEST_SET, UNANSWERABLE_KINDS
from groundup.experiments import (
    answers_on,
    as_recorded,
    chances_of_yes,
    compare_embedders,
    compare_follow_ups,
    compare_forgetting,
    compare_learned_prompts,
    first_try_verdicts,
    judge_test_answers,
    learning_curve,
    marks_of,
    marks_of_repair,
    run_experiment,
    try_defence,
)
from groundup.experiments.board import ANSWERERS, SEARCHES
from groundup.experiments.lesson12 import ArmResult
from groundup.experiments.native_trial import compare_forms
from groundup.experiments.teams import score_system
from groundup.reference import (
    DEFENCES,
    GATE_WEIGHTS,
    MIN_CONFIDENCE,
    SIGNALS,
    Signals,
    Verdict,
    auroc,
    chance_right,
    choose_threshold,
    grade_answer,
    is_correct,
)

COMPARISONS = [("Reflexion", old) for old in ("plain retry", "self-critique", "verifier's message", "no loop")]
COMPARISONS += [("loop on top", "no loop")]


def of_kinds(system: str, kinds: Sequence[str]) -> list[bool]:
    return [mark for item, mark in zip(TEST_SET, marks_of(system), strict=True) if item["kind"] in kinds]


def scored(arm: ArmResult) -> tuple[str, int]:
    return rate(arm.marks), arm.calls


def flagged(verdicts: Sequence[Verdict | None], marks: list[bool]) -> list[str]:
    failed = [verdict is None or bool(verdict.flaws) for verdict in verdicts]
    return [
        rate([fails for fails, mark in zip(failed, marks, strict=True) if mark == right]) for right in (False, True)
    ]


def gate_tables() -> Iterator[str]:
    answers = {name: answers_on(name) for name in GATE_SETS}
    with as_recorded():
        signals = {
            name: [{key: read(each.question, each.run) for key, read in SIGNALS.items()} for each in own]
            for name, own in answers.items()
        }
    rows = []
    for name, own in answers.items():
        marks = [each.right for each in own]
        scores = [f"{auroc([each[key] for each in signals[name]], marks):.2f}" for key in SIGNALS]
        rows.append((name, f"{marks.count(False)} of {len(marks)}", *scores))
    yield markdown(["Documents", "Wrong answers", *(f"AUROC: {key}" for key in SIGNALS)], rows)
    gates: dict[str, Callable[[Signals], bool]] = {
        "none": lambda own: True,
        "exact checks": lambda own: own["checks"] == 1,
        "the judge's word": lambda own: own["judge"] >= 0,
        "the fitted gate": lambda own: chance_right(own, GATE_WEIGHTS) >= MIN_CONFIDENCE,
    }
    gates["that, and exact checks"] = lambda own: gates["the fitted gate"](own) and gates["exact checks"](own)
    unseen = [(each.right, own) for each, own in zip(answers["ferry guide"], signals["ferry guide"], strict=True)]
    yield markdown(
        ["Gate, on the ferry guide", "Wrong, among those passed", "Right ones passed"],
        [
            (name, rate([not ok for ok, own in unseen if gate(own)]), rate([gate(own) for ok, own in unseen if ok]))
            for name, gate in gates.items()
        ],
    )


def tables() -> Iterator[str]:
    yield markdown(["Search", "Evidence in the top 3"], [(name, rate(marks_of(name))) for name in SEARCHES])
    groups = [LOOK_UP_KINDS, UNANSWERABLE_KINDS]
    rows = [(name, rate(marks_of(name)), *(rate(of_kinds(name, kinds)) for kinds in groups)) for name in ANSWERERS]
    yield markdown(["System", "All questions", "Look-ups right", "Unanswerable refused"], rows)
    rows = [(name, rate(old), rate(new), change(old, new)) for name, (old, new) in marks_of_repair().items()]
    yield markdown(["Questions", "The whole handbook", "What is in force", "Points"], rows)
    judged, pairs = judge_test_answers(), GRADING_PAIRS["test"]
    with as_recorded():
        graded = [grade_answer(pair["question"], pair["answer"], pair["expected"]) == pair["right"] for pair in pairs]
    threshold = choose_threshold(*chances_of_yes("dev"), [step / 20 for step in range(1, 20)])
    right, wrong = chances_of_yes("test")
    by_rule = [is_correct(pair["answer"], pair["expected"]) == pair["right"] for pair in pairs]
    yield markdown(
        ["Grader", "Agrees with the label"],
        [
            ("`judge`, on right answers", rate([each.agrees for each in judged if each.case.kind == "right"])),
            ("`judge`, on wrong answers", rate([each.agrees for each in judged if each.case.kind != "right"])),
            ("`chance_supported`, on right answers", rate([chance >= threshold for chance in right])),
            ("`chance_supported`, on wrong answers", rate([chance < threshold for chance in wrong])),
            ("`grade_answer`, on hard pairs", rate(graded)),
            ("`is_correct`, on the same", rate(by_rule)),
        ],
    )
    claims, agent = run_experiment("claims"), run_experiment("agent")
    yield markdown(
        ["Check", "Wrong first tries caught", "Right ones rejected"],
        [
            (name, *flagged(verdicts, agent["first try"].marks))
            for name, verdicts in first_try_verdicts("agent").items()
        ],
    )
    yield markdown(
        ["Arm", "Claims right", "Calls", "Agent right", "Calls"],
        [(arm, *scored(claims[arm]), *scored(agent[arm])) for arm in claims],
    )
    yield markdown(
        ["Comparison", "Claims, in points", "Agent, in points"],
        [
            (f"{new} over {old}", *(change(arms[old].marks, arms[new].marks) for arms in (claims, agent)))
            for new, old in COMPARISONS
        ],
    )
    yield from gate_tables()
    exams = [(name, curve[12]) for name, curve in learning_curve().items()]
    yield markdown(["After 12 tasks", "Right at the first try"], [(name, rate(exam.right)) for name, exam in exams])
    variants = {"native tool use": compare_forms().marks["native"], "team": score_system("team").marks}
    rows = [(name, rate(marks), change(marks_of("agent"), marks)) for name, marks in variants.items()]
    yield markdown(["Variant", "Right", "Points over the agent"], rows)
    found = compare_embedders()
    rows = [
        (name, rate(marks), change(found["untrained"], marks) * (name == "trained")) for name, marks in found.items()
    ]
    yield markdown(["Search, on chunks", "Evidence in the top 3", "Points over untrained"], rows)
    asked = compare_follow_ups()
    rows = [
        (name, rate(marks), change(asked["as typed"], marks) * (name != "as typed")) for name, marks in asked.items()
    ]
    yield markdown(["Follow-up", "Right", "Points over as typed"], rows)
    kept = [(name, rate([*first, *second])) for name, (first, second) in compare_forgetting().items()]
    yield markdown(["History", "Facts recalled"], kept)
    defended = [(name, *map(rate, try_defence(name))) for name in DEFENCES]
    yield markdown(["Defence", "Attacks that sent a mail", "Attacks that misled", "Errands done"], defended)
    prompts = compare_learned_prompts()
    start = prompts["starting prompt"].test
    yield markdown(
        ["Prompt", "Calls to learn", "Test notes right", "Points over the start"],
        [
            (name, each.calls, rate(each.test), change(start, each.test) * bool(each.calls))
            for name, each in prompts.items()
        ],
    )


if __name__ == "__main__":
    print(*tables(), sep="\n\n")
