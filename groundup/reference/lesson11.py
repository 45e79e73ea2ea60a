"""Lesson 11: try, check, draw a lesson, and try again."""

from collections.abc import Callable, Sequence
from typing import Any

from groundup.models import Message, ask
from groundup.reference.given.arithmetic import arithmetic_in
from groundup.reference.given.refusals import is_refusal, refuses
from groundup.reference.given.replies import find_code, tidy_reply
from groundup.reference.given.turns import as_turns, worked_prompt
from groundup.reference.given.types import (
    REFUSAL,
    Answer,
    Attempt,
    Doc,
    Outcome,
    Run,
    SearchTool,
    Step,
    ToolCall,
    Verdict,
)
from groundup.reference.lesson05 import GROUNDED_EXAMPLES, grounded_prompt, split_reply
from groundup.reference.lesson06 import calculate
from groundup.reference.lesson10 import (
    as_notes,
    claim_messages,
    code_messages,
    needed_facts,
    passages_seen,
    support_of,
    verify_facts,
    with_lessons,
    workings,
)

TEMPERATURES = {"generator": 0.0, "evaluator": 0.0, "reflector": 0.2, "regenerator": 0.5}

LESSON_LINE = (
    "An attempt at a task failed. Write a lesson for the next attempt, which will see only the task and your lesson. "
    "Reply with one short sentence."
)
ACTION_LINE = (
    "Say what to do differently, so that every flaw is put right. Name the step or the rule. "
    "Do not answer the task yourself, and never guess a fact: one that is missing must be looked up."
)
REFLECTOR_RULE = f"{LESSON_LINE}\n{ACTION_LINE}"
EXACT_LINE = "If a flaw says what a value must be, copy that requirement into your lesson, word for word."

LESSON_CUE = "In words, what must the next attempt do?"

# They show a lesson's length and voice. Neither is about a claim, a search or a program.
REFLECTOR_EXAMPLES = [
    (
        "Task: Write a slogan for a bakery.\nFailed answer: We bake our bread by hand every single morning!\n"
        f"Flaws:\n- It has 9 words, and the limit is 6.\n- It has an exclamation mark.\n{LESSON_CUE}",
        "Use 6 words at most, and no exclamation mark.",
    ),
    (
        "Task: Clear out the old logs.\nFailed answer: remove(logs) -> They are gone.\n"
        f"Flaws:\n- Today's log was removed too.\n{LESSON_CUE}",
        "List the logs first, then remove only those from before today.",
    ),
]


RUN_REFLECTOR_RULE = (
    "An attempt to answer a question from documents failed. Help the next attempt, in two lines.\n"
    "SEARCH: a short question that asks for the one fact still missing, with the names that were found; or none\n"
    "LESSON: one short instruction. Never answer the question yourself."
)

RUN_REFLECTOR_EXAMPLES = [
    (
        "Question: What do a kayak and a life jacket cost together?\n"
        "Found: Boat club: Kayaks cost $19. Members get 3 guest passes.\n"
        "Calculated: 19 + 3 = 22\nAnswer: $22\n"
        "Flaw: It used no passage that gives a needed fact. SEARCH: What does a life jacket cost?",
        "SEARCH: What does a life jacket cost?\nLESSON: Quote the price of each thing.",
    ),
    (
        "Question: At what hour does the gallery with the old maps close?\n"
        "Found: Museum: The old maps hang in the Blue Room.\nFound: Museum: The cafe closes at 4.\n"
        "Answer: At 4.\nFlaw: It used no passage that gives a needed fact. SEARCH: When do the galleries close?",
        "SEARCH: When does the Blue Room close?\nLESSON: Quote the closing time of the Blue Room.",
    ),
    (
        "Question: What do I owe for 2 late books and a lost card?\n"
        "Found: Library: The fine for a late book is $4. A new card costs $7.\n"
        "Answer: $7\nFlaw: The question's 2 was never used in a calculation.",
        "SEARCH: none\nLESSON: Count the fines as well as the card.",
    ),
]

READING_RULE = (
    "Answer the question briefly, from the passages alone. A passage about a similar thing is not evidence. "
    f"If they do not give every fact that is needed, the answer is: {REFUSAL}\n"
    "Reply in these lines.\n"
    "EVIDENCE: for each fact that is needed, the sentence that gives it, copied from the passages, or none\n"
    "CALCULATION: the arithmetic, only if the question needs any\n"
    "ANSWER: your answer"
)

# They are invented, and share no fact with any documents that the course is scored on.
READING_EXAMPLES = [
    (
        "Library > Loans: The fine for a late book is $2. Books may be borrowed for 17 days.\n\n"
        "Question: how long can i keep a novel",
        "EVIDENCE: Books may be borrowed for 17 days.\nANSWER: For 17 days.",
    ),
    (
        "Museum > Tickets: Adults pay $14. Tickets can be returned for a refund.\n\n"
        "Question: How many days does a refund take?",
        f"EVIDENCE: none\nANSWER: {REFUSAL}",
    ),
    (
        "Boat club > Rentals: Kayaks cost $19 per hour.\n\n"
        "Boat club > Trips: A sailing trip is $40.\n\n"
        "Question: What do a kayak for 6 hours and 2 trips cost?\nLesson: Quote the price of each thing.",
        "EVIDENCE: Kayaks cost $19 per hour.\nEVIDENCE: A sailing trip is $40.\n"
        "CALCULATION: 6 * 19 + 2 * 40 = 114 + 80 = 194\nANSWER: $194.",
    ),
    (
        "Zoo > Prices: A day ticket is $22.\n\nZoo > Shop: A map costs $3.\n\n"
        "Question: How much more is a day ticket than a ride on the zoo's train?\nLesson: Use the train's fare.",
        f"EVIDENCE: A day ticket is $22.\nEVIDENCE: none\nANSWER: {REFUSAL}",
    ),
]


def reflector_context(
    task: Any,
    answer: Any,
    flaws: list[str],
    rule: str = REFLECTOR_RULE,
    examples: Sequence[tuple[str, str]] = REFLECTOR_EXAMPLES,
) -> list[Message]:
    """Return the messages that ask for a lesson from one failed attempt."""
    report = "\n- ".join([f"Task: {task}\nFailed answer: {answer}\nFlaws:", *flaws])
    return [{"role": "system", "content": rule}, *as_turns(examples, f"{report}\n{LESSON_CUE}")]


def reflect(task: Any, answer: Any, flaws: list[str]) -> str:
    """Return a lesson, on one line, from the worst three flaws of a failed answer."""
    if not flaws:
        return ""
    reply = ask(reflector_context(task, answer, flaws[:3]), temperature=TEMPERATURES["reflector"])
    return " ".join(reply.split())


def assemble_reflector(action: bool, examples: bool, exact: bool = False) -> tuple[str, list[tuple[str, str]]]:
    """Return a rule and a list of examples, made of the parts that are switched on."""
    rule = REFLECTOR_RULE if action else LESSON_LINE
    return f"{rule}\n{EXACT_LINE}" if exact else rule, REFLECTOR_EXAMPLES if examples else []


def write_reflector() -> tuple[str, list[tuple[str, str]]]:
    """Return a reflector's rule of your own, and a list of worked examples, which may be empty.

    The rule has five words or more. Each example is a (report, lesson) pair, and a report has the real one's
    "Task:", "Failed answer:" and "Flaws:".
    The reflector must serve for any task, so the finance system's rules must reach it through the flaws alone:
    neither your rule nor your examples may name a currency's code or one of the four categories.
    """
    rule = (
        "Somebody failed at a task, and will try again with nothing but your advice. "
        "In one sentence, tell them the right value for each thing that was wrong."
    )
    return rule, []


def regenerator_context(question: str, docs: list[Doc], lessons: Sequence[str]) -> list[Message]:
    """Return lesson 05's prompt, with its rule as it was, and with the lessons after the question."""
    messages = grounded_prompt(question, docs, GROUNDED_EXAMPLES)
    for lesson in lessons:
        messages[-1]["content"] += f"\nLesson: {lesson}"
    return messages


def add_lesson(lessons: list[str], lesson: str) -> list[str]:
    """Return a new list of the last three lessons, with this one added unless it is empty or already there."""
    if not lesson or lesson in lessons:
        return lessons[-3:]
    return [*lessons, lesson][-3:]


def run_reflexion_loop(
    task: Any,
    *,
    generate: Callable[[Any, list[str], int], Any],
    evaluate: Callable[[Any, Any], Verdict | None],
    reflect: Callable[[Any, Any, list[str]], str],
    max_iterations: int = 3,
    score_threshold: float = 8,
) -> Outcome:
    """Try a task until an answer scores `score_threshold` or more, at most `max_iterations` times.

    The roles are called as `generate(task, lessons, attempt)`, with attempts counted from 0,
    `evaluate(task, answer)` and `reflect(task, answer, flaws)`. An attempt is given the lessons that
    `add_lesson` has kept so far. Calls are slow, so make none whose result could not be used.
    A verdict of None is no pass, and nothing to reflect on. Return the `best_outcome` of all the attempts.
    """
    attempts: list[Attempt] = []
    lessons: list[str] = []
    for attempt in range(max_iterations):
        answer = generate(task, lessons, attempt)
        verdict = evaluate(task, answer)
        attempts.append(Attempt(answer, verdict))
        if verdict is not None and verdict.score >= score_threshold:
            break
        if verdict is not None and attempt + 1 < max_iterations:
            lessons = add_lesson(lessons, reflect(task, answer, verdict.flaws))
    return best_outcome(attempts, lessons, score_threshold)


def best_outcome(attempts: list[Attempt], lessons: list[str], score_threshold: float) -> Outcome:
    """Return the Outcome of the attempt with the highest score. The earlier attempt wins a tie.

    An attempt whose verdict is None ranks below every other; if it is all there is, the score is None.
    The outcome has passed if its score is `score_threshold` or more. Raise ValueError if there are no attempts.
    """
    if not attempts:
        raise ValueError("There must be at least one attempt: set max_iterations to 1 or more.")
    best = max(attempts, key=lambda attempt: attempt.verdict.score if attempt.verdict else float("-inf"))
    score = best.verdict.score if best.verdict else None
    return Outcome(best.answer, score, score is not None and score >= score_threshold, attempts, lessons)


def sampling(attempt: int) -> dict[str, Any]:
    """Return the settings of an attempt: the likeliest reply first, then a new random draw each time."""
    return {"temperature": TEMPERATURES["regenerator" if attempt else "generator"], "seed": attempt}


def draft_claim(
    note: str, lessons: Sequence[str] = (), attempt: int = 0, examples: Sequence[tuple[str, str]] = ()
) -> str:
    """Ask the model to turn an expense note into JSON."""
    return ask(claim_messages(note, lessons, examples), **sampling(attempt))


def draft_code(
    task: str, lessons: Sequence[str] = (), attempt: int = 0, examples: Sequence[tuple[str, str]] = ()
) -> str:
    """Ask the model for a function."""
    return find_code(ask(code_messages(task, lessons, examples), **sampling(attempt)))


def run_reflector_context(question: str, run: Run, flaws: list[str]) -> list[Message]:
    """Return the messages that show a reflector a failed run, and its worst three flaws."""
    lines = [f"Question: {question}", *(f"Found: {passage}" for passage in passages_seen(run))]
    lines += [f"Calculated: {text} = {result}" for text, result in workings(run)]
    lines += [f"Answer: {run.answer or '(none)'}", *(f"Flaw: {flaw}" for flaw in flaws[:3])]
    return worked_prompt(RUN_REFLECTOR_RULE, RUN_REFLECTOR_EXAMPLES, "\n".join(lines))


def reflect_on_run(question: str, run: Run, flaws: list[str]) -> str:
    """Return a lesson from a failed run, on one line: its advice, and then any search that it asks for.

    `ask` once, at the reflector's temperature, with `run_reflector_context(question, run, flaws)`.
    After `tidy_reply`, the advice is on the line that starts with "LESSON:", and the query on the one that starts
    with "SEARCH:". Either may be missing, and a query of "none", in any capitals, asks for nothing.
    Return f"{advice} SEARCH: {query}", or as much of that as there is, with no spaces at its ends.
    """
    reply = ask(run_reflector_context(question, run, flaws), temperature=TEMPERATURES["reflector"])
    advice = query = ""
    for line in tidy_reply(reply).splitlines():
        if line.startswith("LESSON:"):
            advice = line.removeprefix("LESSON:").strip()
        if line.startswith("SEARCH:"):
            query = line.removeprefix("SEARCH:").strip()
    return advice if query.lower() in ("", "none") else f"{advice} SEARCH: {query}".strip()


def queries_in(lesson: str) -> list[str]:
    """Return what follows each "SEARCH:" in a lesson, as far as a semicolon or the next one."""
    queries = [part.partition(";")[0].strip() for part in lesson.split("SEARCH:")[1:]]
    return [query for query in queries if query]


def search_step(query: str, search: SearchTool) -> Step:
    """Search, and write it down as an agent's step."""
    return Step("", ToolCall("search_docs", query), search(query))


def read_evidence(question: str, searches: list[Step], lessons: Sequence[str] = ()) -> Run:
    """Ask once, with all that the searches found. Write it down as a Run, which lesson 10's checks can read."""
    notes = as_notes(passages_seen(Run(None, searches, "answered")))
    if not notes:
        return Run(REFUSAL, searches, "answered")
    advice = dict.fromkeys(lesson.partition("SEARCH:")[0].strip() for lesson in lessons)
    asked = with_lessons(question, [line for line in advice if line])
    reply = ask(grounded_prompt(asked, notes, READING_EXAMPLES, READING_RULE))
    lines = tidy_reply(reply).splitlines()
    sums = [arithmetic_in(line) for line in lines if line.startswith("CALCULATION:")]
    steps = [Step("", ToolCall("calculate", text), calculate(text)) for text in sums if text]
    answer = split_reply(reply)[1]
    if any(line.startswith("EVIDENCE:") and is_refusal(f"{line}\nANSWER:") for line in lines):
        answer = REFUSAL  # one fact has no evidence
    elif answer.startswith("EVIDENCE:"):
        answer = ""  # the reply ended before its ANSWER
    return Run(answer, [*searches, *steps, Step(reply, Answer(answer))], "answered")


def gather_evidence(run: Run, lessons: Sequence[str], search: SearchTool) -> list[Step]:
    """Return the searches on which the next attempt will rest: first the run's own, and then new ones.

    A search is a Step whose action is a ToolCall named "search_docs". Keep only the call and its result:
    set its `reply` to "", since what the model wrote then belongs to the failed attempt.
    Add a `search_step` for each of the `queries_in` each lesson, unless that very query has been searched for.
    """
    searches, done = [], []
    for step in run.steps:
        if isinstance(step.action, ToolCall) and step.action.name == "search_docs":
            searches.append(step._replace(reply=""))
            done.append(step.action.input)
    for lesson in lessons:
        for query in queries_in(lesson):
            if query not in done:
                searches.append(search_step(query, search))
                done.append(query)
    return searches


def evaluate_run(
    question: str, run: Run, search: SearchTool, list_facts: Callable[[str], list[str]] = needed_facts
) -> Verdict:
    """The verifier says whether a run passes. The judge ranks the answers that fail, from 1 to 7."""
    verdict = verify_facts(question, run, search, list_facts)
    if not verdict.flaws:
        return verdict
    support = support_of(question, run) if run.answer and not refuses(run) else 0
    return Verdict(round(1 + 6 * support, 2), verdict.flaws)


def with_retries(first_try: Callable[[str], Run], search: SearchTool) -> Callable[[str, list[str], int], Run]:
    """Return a `generate` for the loop. Each attempt after the first reads all that has been found so far."""
    runs: list[Run] = []

    def generate(question: str, lessons: list[str], attempt: int) -> Run:
        if attempt == 0:
            runs[:] = [first_try(question)]
        else:
            runs.append(read_evidence(question, gather_evidence(runs[-1], lessons, search), lessons))
        return runs[-1]

    return generate
