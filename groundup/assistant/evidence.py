"""Find the passages that may answer a question, or the reason to refuse it before the model is asked."""

from typing import NamedTuple

from groundup.assistant.bands import in_band
from groundup.assistant.config import Config
from groundup.assistant.cues import (
    echoes,
    is_made_up,
    is_yes_or_no,
    misfits,
)
from groundup.assistant.passages import position
from groundup.assistant.plans import Plan
from groundup.assistant.ranking import likeliest
from groundup.assistant.search import Search
from groundup.checks.resolver import Resolver
from groundup.models.reader import Span, best_spans, yes_or_no
from groundup.models.reranker import relevance
from groundup.reference import Doc, Hit, full_text, numbers_in, tokenize

# Chosen on dev questions.
BEHIND = 2.0  # off a passage's margin, for each point that its score is behind the best
YES_NO_RELEVANCE = 0.35  # what the reranker adds to the margin of a yes or a no, which no passage spells out
SURE = 1.0  # a margin at which refusing is a mistake. Short of it, the reader reads on
FURTHER = 5  # how many more it then reads. One of those counts only if an answer is likelier than none
RIVAL = 1.0  # a margin this near the best
MISFIT = 1.5  # off the margin of the wrong kind of answer
MADE_UP = 2.5  # off the margin of a number from a worked example
SUM_ALLOWANCE = 1.0  # off the margin that a sum's figure needs, since its look-up may be clumsily worded


class Finding(NamedTuple):
    passage: Doc
    answer: str  # the reader's, in a few words. It may be empty
    margin: float  # the reader's, less any doubts about the passage or the kind of answer

    @property
    def file(self) -> str:
        return self.passage["source"]


class Evidence(NamedTuple):
    query: str  # what was searched for
    findings: list[Finding]  # best first
    refusal: str = ""  # why not to answer
    sure: bool = False  # whether the answer is plainly there, so that refusing would be a mistake
    needs_sum: bool = False
    rivals: int = 0  # how many findings after the best might answer it as well
    plan: Plan | None = None  # the sum, when the question and the figure leave only one

    @property
    def best(self) -> Finding:
        return self.findings[0]

    @property
    def contenders(self) -> list[Finding]:
        """Return the best finding and its rivals. Any other would only distract a small model."""
        return self.findings[: 1 + self.rivals]


def read_for(query: str, search: Search, config: Config, parts: Resolver, reduced_from: str = "") -> Evidence:
    """A look-up is searched for together with the question that it was reduced from, which still has the subject."""
    hits = likeliest(f"{query} {reduced_from}".strip(), search, config, config.passages + FURTHER)
    if not hits and config.rewrite_query:
        query = parts["rewrite_query"](query)
        hits = likeliest(query, search, config, config.passages + FURTHER)
    if not hits:
        return Evidence(query, [], "No passage is near enough in meaning.")
    findings = _findings(query, hits, config.passages)
    allowance = SUM_ALLOWANCE if reduced_from and numbers_in(findings[0].answer) else 0
    if findings[0].margin < config.reader_margin - allowance:
        return Evidence(query, findings, "The reader finds no answer in the nearest passages.")
    # A rule and its exception are in one file. A close second from another file is about something else.
    best, *rest = findings
    rivals = [other for other in rest if other.margin >= best.margin - RIVAL and other.file == best.file]
    ordered = [best, *rivals, *(other for other in rest if other not in rivals)]
    return _settled(Evidence(query, ordered, sure=best.margin >= SURE, rivals=len(rivals)))


def _findings(query: str, hits: list[Hit], at_first: int) -> list[Finding]:
    """Read the first few hits, and some more if none is sure. Return the findings, best first."""

    def read(some: list[Hit]) -> list[Finding]:
        spans = best_spans(query, [full_text(hit.doc) for hit in some])
        return [_weighed(query, hit, span, hits[0].score) for hit, span in zip(some, spans, strict=True)]

    findings = read(hits[:at_first])
    if max(finding.margin for finding in findings) < SURE and not is_yes_or_no(query):
        findings += [finding for finding in read(hits[at_first : at_first + FURTHER]) if finding.margin > 0]
    return sorted(_without_other_bands(query, findings), key=lambda finding: -finding.margin)


def _without_other_bands(query: str, findings: list[Finding]) -> list[Finding]:
    """The reader cannot tell that 2 is less than 5. A lone band stays, as it may be the very limit asked about."""
    fits = [in_band(query, finding.passage["text"]) for finding in findings]
    settled = {finding.file for finding, fit in zip(findings, fits) if fit}
    return [finding for finding, fit in zip(findings, fits) if fit is not False or finding.file not in settled]


def _weighed(query: str, hit: Hit, span: Span, best_score: float) -> Finding:
    """Only the gap to the best score counts. The score itself is high for a near miss, and low for a paraphrase."""
    margin = span.margin - BEHIND * (best_score - hit.score)
    if is_yes_or_no(query):
        margin += YES_NO_RELEVANCE * relevance(query, [full_text(hit.doc)])[0]
    elif misfits(query, span.text) or echoes(query, span.text, hit.doc["title"]):
        margin -= MISFIT
    elif is_made_up(hit.doc["text"], span.text):
        margin -= MADE_UP
    return Finding(hit.doc, span.text, round(margin, 2))


def _settled(evidence: Evidence) -> Evidence:
    """Read rivals together, in the order that they were written. Alone, an exception looks just like the rule."""
    if not evidence.rivals:
        return evidence
    if is_yes_or_no(evidence.query):
        return _most_decisive_first(evidence)
    passages = sorted((finding.passage for finding in evidence.contenders), key=position)
    (span,) = best_spans(evidence.query, [" ".join(map(full_text, passages))])
    for finding in evidence.contenders:
        if span.text and set(tokenize(span.text)) <= set(tokenize(full_text(finding.passage))):
            others = [other for other in evidence.findings if other is not finding]
            return evidence._replace(findings=[finding._replace(answer=span.text), *others], rivals=0)
    return evidence


def _most_decisive_first(evidence: Evidence) -> Evidence:
    """A passage that is merely on the subject draws a faint yes. One that settles the question draws a firm verdict."""
    firmest = max(evidence.contenders, key=lambda finding: yes_or_no(evidence.query, full_text(finding.passage)).margin)
    return evidence._replace(findings=[firmest, *(other for other in evidence.findings if other is not firmest)])
