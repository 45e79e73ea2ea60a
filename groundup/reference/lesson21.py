"""Lesson 21: follow a conversation, keep it within a budget, and show a reply as it comes."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from groundup.models import Message, ask, model_tokens
from groundup.reference.given.turns import worked_prompt

Exchange = tuple[str, str]  # what the user said, and the reply
Measure = Callable[[str], int]

FOLLOW_UP_RULE = (
    "Rewrite the last question for a stranger who has not seen the conversation. "
    "Put in every word that it leaves out or refers to, and nothing more. "
    "Do not answer it. Reply with the question alone."
)
FOLLOW_UP_CUE = "What does the user want to know? Write it as one whole question, with no pronoun."

# They are invented, and share no fact with the handbook.
FOLLOW_UP_EXAMPLES = [
    ([("Is there a choir?", "Yes.")], "what's the fine if a book is late", "What is the fine if a book is late?"),
    ([("Is there a cafe?", "No."), ("Is there a tour?", "Yes, daily.")], "Who leads it?", "Who leads the tour?"),
    ([("What does a kayak cost per hour?", "$19.")], "And a canoe?", "What does a canoe cost per hour?"),
]

SUMMARY_RULE = "Note each fact that the user gave about themselves, in two or three words. Leave out the replies."
SUMMARY_EXAMPLES = [
    (
        "User: I have 3 children. Is there a family ticket?\nAssistant: Yes, for $40.\n"
        "User: We are coming by tram on Sunday. When do you open?\nAssistant: At 10 am.",
        "3 children; by tram; coming Sunday",
    )
]
RECALL_RULE = "Answer in a few words, from the conversation below. If it does not say, reply: I do not know."


def transcript(turns: Sequence[Exchange]) -> str:
    """Return a conversation as text, with a line for each speaker."""
    return "".join(f"User: {said}\nAssistant: {reply}\n" for said, reply in turns)


def follow_up_messages(question: str, turns: Sequence[Exchange]) -> list[Message]:
    """Return the messages that ask for a question that can stand alone."""

    def prompt(earlier: Sequence[Exchange], last: str) -> str:
        return f"{transcript(earlier)}Last question: {last}\n{FOLLOW_UP_CUE}"

    examples = [(prompt(earlier, last), whole) for earlier, last, whole in FOLLOW_UP_EXAMPLES]
    return worked_prompt(FOLLOW_UP_RULE, examples, prompt(turns, question))


def rewrite_follow_up(question: str, turns: Sequence[Exchange]) -> str:
    """Return the question in words that need no conversation. The model may go on, so keep only its first line."""
    if not turns:
        return question
    reply = ask(follow_up_messages(question, turns))
    return reply.split("\n")[0].strip() or question


def count_tokens(text: str) -> int:
    """Return how many tokens the default model makes of a text."""
    return len(model_tokens(text))


def newest_turns(turns: Sequence[Exchange], budget: int, size: Measure = count_tokens) -> list[Exchange]:
    """Return a new list of as many of the latest turns as fit the budget, oldest first.

    A turn costs `size(transcript([turn]))`, and the costs may add up to the budget exactly.
    Leave no hole in the conversation: once a turn does not fit, every turn before it goes too.
    """
    kept: list[Exchange] = []
    for turn in reversed(turns):
        budget -= size(transcript([turn]))
        if budget < 0:
            break
        kept.insert(0, turn)
    return kept


def summary_messages(turns: Sequence[Exchange]) -> list[Message]:
    """Return the messages that ask for a summary of some turns."""
    return worked_prompt(SUMMARY_RULE, SUMMARY_EXAMPLES, transcript(turns))


def summarise_old(
    turns: Sequence[Exchange], budget: int, room: int, size: Measure = count_tokens
) -> tuple[str, list[Exchange]]:
    """Return a summary of the old turns, and a list of the newest ones, which together fit the budget.

    If every turn fits, the summary is "", and the model is not called. Otherwise `room` tokens of the budget
    are set aside for it, and the `newest_turns` get the rest. Summarise only the turns that were left out:
    `ask` with their `summary_messages`, and with `room` as `max_tokens`.
    """
    if len(newest_turns(turns, budget, size)) == len(turns):
        return "", list(turns)
    kept = newest_turns(turns, budget - room, size)
    old = turns[: len(turns) - len(kept)]
    return ask(summary_messages(old), max_tokens=room), kept


def recall_messages(question: str, summary: str, turns: Sequence[Exchange]) -> list[Message]:
    """Return the messages that ask about the conversation itself."""
    earlier = f"Earlier, the user said: {summary}\n" if summary else ""
    return [
        {"role": "system", "content": RECALL_RULE},
        {"role": "user", "content": f"{earlier}{transcript(turns)}Question: {question}"},
    ]


def tokens_to_read(prompts: Sequence[Sequence[str]]) -> list[int]:
    """Return how many tokens the model must read afresh for each prompt, when they are sent in this order.

    Each prompt is a list of tokens. The model remembers only the prompt just before. It can skip the beginning
    that the two share, and must read everything from the first difference on, even what it has seen before.
    """
    counts = []
    previous: Sequence[str] = []
    for prompt in prompts:
        shared = 0
        for old, new in zip(previous, prompt):
            if old != new:
                break
            shared += 1
        counts.append(len(prompt) - shared)
        previous = prompt
    return counts


def until_stop(pieces: Iterable[str], stop: str) -> Iterator[str]:
    """Yield a reply's text as its pieces arrive, up to the first `stop`, and never any part of that.

    After each piece, yield all the text that is now safe, as one string. Hold back only an ending that could be the
    beginning of `stop`. Never yield "". Take no more pieces once `stop` is whole.
    If the pieces run out first, what was held back was innocent, so yield it.
    """
    held = ""
    for piece in pieces:
        held += piece
        if stop in held:
            held = held.partition(stop)[0]
            break
        safe = 0
        while not stop.startswith(held[safe:]):
            safe += 1
        if safe:
            yield held[:safe]
        held = held[safe:]
    if held:
        yield held
