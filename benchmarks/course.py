"""Print the tables of docs/results.md, from the shipped recordings.

python benchmarks/course.py
"""

from collections.abc import Iterator, Sequence

from figures import change, markdown, rate

from acme_datasets import LOOK_UP_KINDS, TEST_SET, UNANSWERABLE_KINDS
from groundup.experiments import by_kind, judge_test_answers, learning_curve, marks_of, run_experiment
from groundup.experiments.board import ANSWERERS, SEARCHES


def of_kinds(system: str, kinds: Sequence[str]) -> list[bool]:
    return [mark for item, mark in zip(TEST_SET, marks_of(system), strict=True) if item["kind"] in kinds]


def tables() -> Iterator[str]:
    yield markdown(["Search", "Evidence in the top 3"], [(name, rate(marks_of(name))) for name in SEARCHES])
    groups = [LOOK_UP_KINDS, UNANSWERABLE_KINDS]
    rows = [(name, rate(marks_of(name)), *(rate(of_kinds(name, kinds)) for kinds in groups)) for name in ANSWERERS]
    yield markdown(["System", "All questions", "Look-ups right", "Unanswerable refused"], rows)
    kinds = by_kind(TEST_SET, {name: marks_of(name) for name in ANSWERERS})
    headings, *lines = (line.split(" | ") for line in kinds.text.splitlines())
    yield markdown(headings, lines[:-1])
    judged = judge_test_answers()
    sides = {"right": [each for each in judged if each.case.kind == "right"]}
    sides["wrong, of any kind"] = [each for each in judged if each.case.kind != "right"]
    for each in sides["wrong, of any kind"]:
        sides.setdefault(each.case.kind, []).append(each)
    rows = [(kind, rate([each.agrees for each in cases])) for kind, cases in sides.items()]
    yield markdown(["The answer was", "The judge agreed"], rows)
    for name in ("claims", "agent"):
        arms = run_experiment(name)
        first, retry = arms["first try"].marks, arms["plain retry"].marks
        yield markdown(
            [f"Arm ({name})", "Right", "Points over the first try", "Points over plain retry", "Calls"],
            [
                (arm, rate(marks), *("" if marks is old else change(old, marks) for old in (first, retry)), calls)
                for arm, (marks, calls, _) in arms.items()
            ],
        )
    curves = dict(learning_curve())
    without = curves.pop("no memory")[0]
    yield markdown(
        ["Memory", "Tasks studied", "Pass at the first try", "Points over no memory", "Right"],
        [("no memory", 0, rate(without.passed), "", sum(without.right))]
        + [
            (name, studied, rate(exam.passed), change(without.passed, exam.passed), sum(exam.right))
            for name, curve in curves.items()
            for studied, exam in curve.items()
            if studied
        ],
    )


if __name__ == "__main__":
    print(*tables(), sep="\n\n")
