"""What the finished agent returns, as data and as text."""

from dataclasses import dataclass
from typing import Any

from groundup.reference import Doc, Outcome, Run, ToolCall, Verdict, answer_text, workings
from groundup.state.text import printable, visible

NOT_SURE = "The agent is not sure, so this answer is unverified."


@dataclass(frozen=True)
class Response:
    answer: str
    status: str  # "answered", "unverified" or "refused"
    sources: list[Doc]
    flaws: list[str]  # why the answer is unverified
    outcome: Outcome
    trace: list[str]  # each attempt, verdict and lesson
    shows_reflection: bool = False
    confidence: float | None = None  # the chance that the answer is right; a refusal has none
    nearest: Doc | None = None  # what to read in place of an unverified answer
    rewritten: str = ""  # the question that was answered, if a conversation put it in other words

    @property
    def working(self) -> list[str]:
        """Return the calculations behind the answer."""
        calls = [] if self.status == "refused" else workings(self.outcome.answer)
        return [f"{given} = {result}" for given, result in calls if given != result]

    def as_dict(self) -> dict[str, Any]:
        result = {"answer": self.answer, "status": self.status, "confidence": self.confidence}
        details: dict[str, Any] = {"sources": [_as_dict(passage) for passage in self.sources]}
        details |= {"attempts": len(self.outcome.attempts), "flaws": self.flaws, "working": self.working}
        details |= {"nearest": _as_dict(self.nearest)} if self.nearest else {}
        details |= {"rewritten": self.rewritten} if self.rewritten else {}
        return result | details | ({"reflection": self.trace} if self.shows_reflection else {})

    def __str__(self) -> str:
        lines = [f"(Taken as: {self.rewritten})"] if self.rewritten else []
        if self.status == "unverified":
            lines += [" ".join([NOT_SURE, *self.flaws]), f"Its guess: {self.answer}"]
        else:
            lines.append(self.answer)
        if self.working:
            lines += ["", "Working: " + "; ".join(self.working)]
        if self.sources:
            lines += ["", "Sources:", *(f"  {cited(passage)}" for passage in self.sources)]
        if self.nearest and self.nearest not in self.sources:
            lines += ["", "Nearest passage:", f"  {cited(self.nearest)}"]
        if self.shows_reflection:
            lines += ["", "Reflection:", *(f"  {line}" for line in self.trace)]
        return printable("\n".join(lines))


def _as_dict(passage: Doc) -> dict[str, str]:
    return {"id": passage["source"], "title": passage["title"], "place": passage["place"], "text": passage["text"]}


def cited(passage: Doc) -> str:
    """Return a passage after its file and its place there."""
    file = visible(passage["source"]).replace("\n", "\\n")
    return (f"{file} ({passage['place']})" if passage["place"] else file) + f": {passage['text']}"


def attempt_lines(label: str, run: Run) -> list[str]:
    """Return an attempt as lines of a trace."""
    lines = [label]
    for _, action, result in run.steps:
        if isinstance(action, ToolCall):
            lines += [f"  {action.name}: {action.input}", *(f"    {line}" for line in (result or "").splitlines())]
    return [*lines, f"  answer: {answer_text(run)}"]


def verdict_line(verdict: Verdict) -> str:
    return f"Verdict: {verdict.score:g} of 10. " + (" ".join(verdict.flaws) or "No flaw was found.")
