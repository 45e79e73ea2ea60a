"""The default way to answer: search first, then give the model one small job with a prompt made for it."""

import re
from functools import lru_cache, partial

from groundup.assistant import wording
from groundup.assistant.config import Config
from groundup.assistant.cues import asks_for_year, echoes, is_its_rate, is_yes_or_no
from groundup.assistant.gathering import gather
from groundup.assistant.search import Search
from groundup.assistant.support import reading_flaws, supporting_passage
from groundup.checks.resolver import Resolver
from groundup.models import ask
from groundup.reference import (
    REFUSAL,
    STOP,
    TEMPERATURES,
    Answer,
    Doc,
    Run,
    Step,
    ToolCall,
    Verdict,
    answer_text,
    as_turns,
    earlier,
    full_text,
    numbers_in,
    sampling,
    verdict_from,
)

MONEY = re.compile(r"([$€£])\d[\d,.]*k?")
THOUSANDS = re.compile(r"([$€£]\d+)[kK]\b")


class Reading:
    def __init__(self, search: Search, config: Config, parts: Resolver) -> None:
        self._tools = parts["TOOLS"]
        self._evidence = lru_cache(maxsize=1)(partial(gather, search=search, config=config, parts=parts))
        self._grounded_prompt, self._build_prompt = parts["grounded_prompt"], parts["build_prompt"]
        self._parse_response, self._run_tool = parts["parse_response"], parts["run_tool"]
        self._verify_evidence = parts["verify_evidence"]

    def attempt(self, question: str, lessons: list[str], attempt: int) -> Run:
        evidence = self._evidence(question)
        searched = ToolCall("search_docs", evidence.query)
        if evidence.refusal:
            return Run(REFUSAL, [Step("", searched, evidence.refusal)], "answered")
        # After a failure, and for a sum, one passage means fewer wrong numbers to choose from.
        shown = [evidence.best] if lessons or evidence.needs_sum else evidence.contenders
        passages = [finding.passage for finding in shown]
        task = "\n".join([question, *(f"Lesson: {lesson}" for lesson in lessons)])
        if evidence.plan and not attempt:
            call = ToolCall("calculate", evidence.plan.expression)
            answer, step = self._call(call, "", self._build_prompt(task, passages))
        elif evidence.needs_sum:
            # One passage can be too much: it may hold two rates. Then show only the fact that the reader found in it.
            fact = evidence.best.passage | {"title": evidence.query, "text": evidence.best.answer}
            alone = numbers_in(fact["text"]) and (lessons or is_its_rate(question, fact["text"]))
            answer, step = self._work_out(task, [fact] if alone else passages, attempt)
        else:
            examples = wording.YES_NO_EXAMPLES if is_yes_or_no(question) else wording.READING_EXAMPLES
            # Examples of refusing make a small model refuse too often, so they go when the answer is plainly there.
            examples = [example for example in examples if not (evidence.sure and example[1] == REFUSAL)]
            answer = ask(self._grounded_prompt(task, passages, examples, earlier.GROUNDING_RULE), **sampling(attempt))
            if lessons and not is_yes_or_no(question) and echoes(question, answer):
                answer = evidence.best.answer or answer  # a lesson did not help, so give the reader's own words
            step = Step(answer, Answer(answer))
        return Run(answer, [Step("", searched, "\n".join(map(full_text, passages))), step], "answered")

    def verify(self, question: str, run: Run) -> Verdict:
        return verdict_from(reading_flaws(question, run, self._evidence(question), self._verify_evidence))

    def reflect(self, question: str, run: Run, flaws: list[str]) -> str:
        report = "\n- ".join([f"Task: {question}\nFailed answer: {answer_text(run)}\nFlaws:", *flaws[:3]])
        messages = as_turns(wording.READING_REFLECTOR_EXAMPLES, report)
        return ask(messages, system=wording.REFLECTOR_RULE, stop=["\n"], temperature=TEMPERATURES["reflector"])

    def sources(self, question: str, run: Run) -> list[Doc]:
        passage = supporting_passage(question, run, self._evidence(question))
        return [passage] if passage else []

    def _work_out(self, task: str, passages: list[Doc], attempt: int) -> tuple[str, Step]:
        # Given $50k, the model would calculate with 50.
        prompt = THOUSANDS.sub(r"\1,000", self._build_prompt(task, passages))
        messages = as_turns(wording.WORKING_EXAMPLES, prompt)
        reply = ask(messages, system=wording.WORKING_RULE, stop=STOP, **sampling(attempt))
        action = self._parse_response(reply)
        if isinstance(action, Answer):
            return action.text, Step(reply, action)
        return self._call(action, reply, prompt)

    def _call(self, call: ToolCall, reply: str, prompt: str) -> tuple[str, Step]:
        result = self._run_tool(call.name, call.input, self._tools)
        return _with_unit(result, call, prompt), Step(reply, call, result)


def _with_unit(result: str, call: ToolCall, prompt: str) -> str:
    """Write a tool's result as an answer. The model is not asked to, since it might change the number."""
    if not re.fullmatch(r"-?\d+(\.\d+)?", result):
        return result
    if call.name == "days_until":
        return f"{result} days"
    question = prompt.rpartition("Question:")[2]
    if asks_for_year(question):
        return result
    signs = [money[1] for money in MONEY.finditer(prompt) if set(numbers_in(money[0])) <= set(numbers_in(call.input))]
    if signs and "how many" not in question.lower():
        return f"{'-' * result.startswith('-')}{signs[0]}{abs(float(result)):,.2f}".removesuffix(".00")
    return f"{round(float(result), 4):,}".removesuffix(".0")
