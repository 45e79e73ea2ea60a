"""Say how a scored run went, and how it compares with the runs before it."""

from collections.abc import Sequence
from typing import Any

from groundup.reference import paired_difference, wilson_interval
from groundup.state.text import printable

Record = dict[str, Any]

TREND_RUNS = 10
BAR_WIDTH = 20
MOST_LISTED = 20
LONGEST_QUOTE = 300


def compare(run: Record, earlier_runs: Sequence[Record]) -> Record | None:
    """Compare a run with the last one on the same documents that shares a question with it, if there is one.

    A question is shared when its wording and its expected answer are both the same, and both runs marked it.
    """
    after = _marks(run)
    for earlier in reversed(_on_same_docs(run, earlier_runs)):
        before = _marks(earlier)
        if shared := [key for key in after if key in before]:
            difference = paired_difference([before[key] for key in shared], [after[key] for key in shared])
            old, new = _identity(earlier), _identity(run)
            return {
                "time": earlier.get("time"),
                "shared": len(shared),
                "before": sum(before[key] for key in shared),
                "after": sum(after[key] for key in shared),
                "fixed": [key[0] for key in shared if after[key] and not before[key]],
                "broken": [key[0] for key in shared if before[key] and not after[key]],
                "gain": difference.gain,
                "interval": [difference.low, difference.high],
                "changed": [field for field in new | old if old.get(field) != new.get(field)],
                "graders": [_grader(earlier), _grader(run)],
            }
    return None


def trend(runs: Sequence[Record]) -> list[Record]:
    """Return the `time`, `total`, `correct`, `rate` and `interval` of each run, in the order given."""
    return [
        {
            "time": run.get("time"),
            "total": run["total"],
            "correct": run["correct"],
            "rate": run["correct"] / run["total"] if run["total"] else 0.0,
            "interval": list(wilson_interval(run["correct"], run["total"])),
        }
        for run in runs
    ]


def with_history(run: Record, earlier_runs: Sequence[Record]) -> Record:
    """Return a run with its `trend` and its `comparison`, for --json."""
    return run | {"trend": trend([*_on_same_docs(run, earlier_runs), run]), "comparison": compare(run, earlier_runs)}


def describe(run: Record, earlier_runs: Sequence[Record]) -> str:
    """Return the report for a terminal. `earlier_runs` are oldest first, and do not include this run."""
    sections = [_scores(run), _wrong_answers(run), _errors(run)]
    if history := _on_same_docs(run, earlier_runs):
        sections += [_trend_chart(run, history), _comparison(run, history)]
    elif earlier_runs:
        sections.append(["The log has no earlier run on these documents, so there is nothing to compare with yet."])
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def _scores(run: Record) -> list[str]:
    lines = [f"Score: {_rate(run['correct'], run['total'])}"]
    for label, answerable in (("Should answer", True), ("Should refuse", False)):
        marks = [bool(result["correct"]) for result in run["results"] if bool(_expected(result)) == answerable]
        lines.append(f"  {label}: {_rate(sum(marks), len(marks))}")
    if given := [each for each in run["results"] if each.get("status") == "answered" and not each["error"]]:
        wrong = sum(not result["correct"] for result in given)
        lines.append(f"  Given as answered: {_rate(wrong, len(given), 'wrong')}")
    if errors := sum(bool(result["error"]) for result in run["results"]):
        lines.append(f"  Could not be run or marked, and so not right: {errors}")
    return lines


def _rate(count: int, total: int, mark: str = "right") -> str:
    if not total:
        return "no questions"
    low, high = wilson_interval(count, total)
    return f"{count} of {total} {mark}, {count / total:.0%} (95% interval: {low:.0%} to {high:.0%})"


def _wrong_answers(run: Record) -> list[str]:
    entries = [
        f"{_plain(result['question'])}\n"
        f"    expected: {_plain(_expected(result) or '(a refusal)')}\n"
        f"    {'guessed' if result.get('status') == 'unverified' else 'answered'}: "
        f"{_plain(result['answer'] or '(nothing)')}"
        for result in run["results"]
        if not result["correct"] and not result["error"]
    ]
    return _listing("Wrong", entries)


def _errors(run: Record) -> list[str]:
    failed = [result for result in run["results"] if result["error"]]
    entries = [f"{_plain(result['question'])}\n    {_plain(result['error'])}" for result in failed]
    return _listing("Could not be run or marked", entries)


def _trend_chart(run: Record, history: list[Record]) -> list[str]:
    shown = [*history, run][-TREND_RUNS:]
    lines = [f"The last {len(shown)} runs:"]
    for record, point in zip(shown, trend(shown)):
        when = "this run" if record is run else _when(point["time"])
        bar = ("#" * round(point["rate"] * BAR_WIDTH)).ljust(BAR_WIDTH, ".")
        # Without this remark, easier questions would look like progress.
        remark = "" if _marks(record).keys() == _marks(run).keys() else "  (questions differ)"
        remark += "" if _grader(record) == _grader(run) else "  (marked differently)"
        lines.append(f"  {when:<20}  {bar} {point['rate']:>4.0%}  {point['correct']} of {point['total']}{remark}")
    return lines


def _comparison(run: Record, history: list[Record]) -> list[str]:
    if (change := compare(run, history)) is None:
        return ["No earlier run shares a question and its expected answer with this one, so none can be compared."]
    low, high = change["interval"]
    if not change["fixed"] and not change["broken"]:
        verdict = "No question was fixed or broken. The interval includes zero: there is no sign of a change."
    elif low <= 0 <= high:
        verdict = "The interval includes zero, so the change may be luck. More questions would narrow it."
    else:
        verdict = f"The interval is {'above' if low > 0 else 'below'} zero, so the change is unlikely to be luck."
    then, now = map(_plain, change["graders"])
    if then != now:
        verdict = f"That run was marked by {then}, and this one by {now}. The change may be the grader's alone."
    return [
        f"Compared with the run of {_when(change['time'])}:",
        f"  Questions in both runs: {change['shared']}. Right then: {change['before']}. Right now: {change['after']}.",
        f"  Change: {change['gain'] * 100:+.1f} points (95% interval: {low * 100:+.1f} to {high * 100:+.1f})",
        f"  {verdict}",
        f"  Changed in the set-up: {_plain(', '.join(change['changed'])) or 'nothing that the log records'}",
        *_listing("Fixed", [_plain(question) for question in change["fixed"]]),
        *_listing("Broken", [_plain(question) for question in change["broken"]]),
    ]


def _listing(title: str, entries: list[str]) -> list[str]:
    lines = [f"  {entry}" for entry in entries[:MOST_LISTED]]
    if len(entries) > MOST_LISTED:
        lines.append(f"  ... and {len(entries) - MOST_LISTED} more. --json prints every result.")
    return [f"{title} ({len(entries)}):", *lines] if entries else []


def _on_same_docs(run: Record, earlier_runs: Sequence[Record]) -> list[Record]:
    """A run that names no documents, as one logged from a notebook, may be on any. Unfinished runs go."""
    earlier_runs = [old for old in earlier_runs if old.get("complete", True)]
    docs = _identity(run).get("docs")
    return [old for old in earlier_runs if docs is None or _identity(old).get("docs") in (docs, None)]


def _identity(run: Record) -> Record:
    identity = run.get("identity")
    return identity if isinstance(identity, dict) else {}


def _marks(run: Record) -> dict[tuple[str, str], bool]:
    marked = [result for result in run["results"] if not result["error"]]
    return {(str(result["question"]), _expected(result)): bool(result["correct"]) for result in marked}


def _grader(run: Record) -> str:
    return str(run.get("grader", "is_correct"))  # the only one that a log does not always name


def _expected(result: Record) -> str:
    return "" if result["expected"] is None else str(result["expected"]).strip()


def _when(time: object) -> str:
    return f"{_plain(time)[:16].replace('T', ' ')} UTC" if time else "an unknown time"


def _plain(text: object) -> str:
    """Return text on one line, with nothing in it that a terminal would obey."""
    line = printable(" ".join(str(text).split()))
    return line if len(line) <= LONGEST_QUOTE else line[:LONGEST_QUOTE] + "..."
