"""SmolLM2's prompts for the functions of lessons 05 to 08. Lessons 15, 17 and 18 replay its replies to them."""

from collections.abc import Sequence
from typing import Any

from groundup.reference.given.types import REFUSAL, Example
from groundup.reference.lesson08 import NOTHING_FOUND

GROUNDING_RULE = (
    "Answer the question in one short sentence, using only the passages. "
    f"If they do not state the answer, reply: {REFUSAL}"
)

GROUNDED_EXAMPLES = [
    (
        "Library: The fine for a late book is $2.\n\n"
        "Library: Books may be borrowed for 17 days.\n\n"
        "Question: How long can I keep a novel that I took out?",
        "Books may be borrowed for 17 days.",
    ),
    (
        "Museum: The east gallery holds 310 paintings.\n\n"
        "Museum: The west gallery holds 125 paintings.\n\n"
        "Question: How many paintings does the south gallery hold?",
        REFUSAL,
    ),
    (
        "Boat club: Repairs are requested on form BC-8.\n\n"
        "Boat club: Book a mooring on form BC-5.\n\n"
        "Question: What is form BC-5 for?",
        "Book a mooring on form BC-5.",
    ),
    (
        "Library: The fine for a late book is $2.\n\n"
        "Library: A reader's card costs $11.\n\n"
        "Question: What is the fine for a damaged map?",
        REFUSAL,
    ),
    (
        "Rangers: The footwear grant is $105, paid each spring.\n\n"
        "Rangers: A hat costs $14.\n\n"
        "Question: How much do I get toward new boots?",
        "The footwear grant is $105, paid each spring.",
    ),
    (
        "Boat club: Members get a locker and 3 guest passes.\n\n"
        "Boat club: Kayaks are rented at $19 per hour.\n\n"
        "Question: How many sailing lessons do members get?",
        REFUSAL,
    ),
    (
        "Theater: Tickets may be returned until 48 hours before the show.\n\n"
        "Theater: Coats are stored free of charge.\n\n"
        "Question: I can't make it to the play. How late can I ask for my money back?",
        "Tickets may be returned until 48 hours before the show.",
    ),
]
GROUNDING: dict[str, Any] = {"rule": GROUNDING_RULE, "examples": GROUNDED_EXAMPLES}

PROTOCOL_RULE = (
    "To use a tool, reply:\nTHOUGHT: what you need next\nTOOL: its name\nINPUT: its input\n"
    "You will be sent its RESULT.\n\nWhen you know the answer, reply:\nTHOUGHT: what you need next\nANSWER: the answer"
)
DOCUMENT_RULE = (
    "Always search first, and use only what the search finds. If the question gives a quantity, calculate with it. "
    f"If the result does not cover what was asked, the answer is: {REFUSAL}"
)


def _search(plan: str, query: str) -> str:
    return f"THOUGHT: {plan}\nTOOL: search_docs\nINPUT: {query}"


_LOOK_UP = "The question gives no quantity. I will search, then answer."

DOCUMENT_EXAMPLES: list[Example] = [
    (
        "How long can I keep a novel that I took out?",
        _search(_LOOK_UP, "How long can I keep a novel that I took out?"),
        "Library: Books may be borrowed for 17 days.\nLibrary: The fine for a late book is $2.",
        "THOUGHT: The result states it.\nANSWER: Books may be borrowed for 17 days.",
    ),
    (
        "What does a kayak cost for 6 hours?",
        _search("The question gives 6 hours. I will search, then calculate.", "What does a kayak cost?"),
        "Boat club: Kayaks are rented at $19 per hour.\nBoat club: Members get 3 guest passes.",
        "THOUGHT: Now I calculate with 6 hours.\nTOOL: calculate\nINPUT: 19 * 6",
        "114",
        "THOUGHT: That is the total.\nANSWER: $114",
    ),
    (
        "What is the fine for a damaged map?",
        _search(_LOOK_UP, "What is the fine for a damaged map?"),
        "Library: The fine for a late book is $2.\nLibrary: A reader's card costs $11.",
        f"THOUGHT: The result does not mention a damaged map.\nANSWER: {REFUSAL}",
    ),
    (
        "How many days until the regatta?",
        _search("The question counts days to an event. I will search, then use days_until.", "When is the regatta?"),
        "Boat club: The club dinner is on May 2. The regatta is on August 9.",
        "THOUGHT: Now I use days_until. The regatta is on August 9.\nTOOL: days_until\nINPUT: August 9",
        "147",
        "THOUGHT: That is the count.\nANSWER: 147 days",
    ),
    (
        "What is form BC-5 for?",
        _search(_LOOK_UP, "What is form BC-5 for?"),
        "Boat club: Book a mooring on form BC-5.\nBoat club: Repairs are requested on form BC-8.",
        "THOUGHT: The result states it.\nANSWER: Book a mooring on form BC-5.",
    ),
    (
        "Who invented the piano?",
        _search(_LOOK_UP, "Who invented the piano?"),
        NOTHING_FOUND,
        f"THOUGHT: Nothing was found.\nANSWER: {REFUSAL}",
    ),
    (
        "I have spent $45 of my paint allowance. How much is left?",
        _search("The question gives $45. I will search, then calculate.", "What is the paint allowance?"),
        "Studio: Each artist has a paint allowance of $170.\nStudio: Easels are shared.",
        "THOUGHT: Now I calculate with $45.\nTOOL: calculate\nINPUT: 170 - 45",
        "125",
        "THOUGHT: That is the total.\nANSWER: $125",
    ),
    (
        "How many paintings does the south gallery hold?",
        _search(_LOOK_UP, "How many paintings does the south gallery hold?"),
        "Museum: The east gallery holds 310 paintings.\nMuseum: The west gallery holds 125 paintings.",
        f"THOUGHT: The result does not mention the south gallery.\nANSWER: {REFUSAL}",
    ),
    (
        "What is the length of the north trail?",
        _search(_LOOK_UP, "What is the length of the north trail?"),
        "Trails: The north trail is 14 miles long, there and back.\nTrails: The south trail is 5 miles long.",
        "THOUGHT: The result states it.\nANSWER: The north trail is 14 miles long.",
    ),
    (
        "What do I earn for 18 evening tours?",
        _search("The question gives 18 tours. I will search, then calculate.", "What is the pay for evening tours?"),
        "Museum: Guides who work an evening receive $26 per tour.\nMuseum: A ticket costs $13.",
        "THOUGHT: Now I calculate with 18 tours.\nTOOL: calculate\nINPUT: 26 * 18",
        "468",
        "THOUGHT: That is the total.\nANSWER: $468",
    ),
    (
        "Who looks after my jacket at the theater?",
        _search(_LOOK_UP, "Who looks after my jacket at the theater?"),
        "Theater: Seats are numbered.\nTheater: Coats and bags are stored by a firm called Hookwell.",
        "THOUGHT: The result states it.\nANSWER: Coats and bags are stored by Hookwell.",
    ),
    (
        "How much does the town give me for new boots?",
        _search(_LOOK_UP, "How much does the town give me for new boots?"),
        "Rangers: The footwear grant is $105 per year.\nRangers: A hat costs $14.",
        "THOUGHT: The result states it.\nANSWER: The footwear grant is $105 per year.",
    ),
    (
        "How much of my saved allowance is left after 4 museum tickets?",
        _search(
            "The question gives 4 tickets and a saved fact. I will search, then recall, then calculate.",
            "What does a museum ticket cost?",
        ),
        "Museum: A ticket costs $13.",
        "THOUGHT: Now I recall the saved allowance.\nTOOL: recall\nINPUT: allowance",
        "200",
        "THOUGHT: Now I calculate with 4 tickets.\nTOOL: calculate\nINPUT: 200 - 4 * 13",
        "148",
        "THOUGHT: That is the total.\nANSWER: $148",
    ),
]

# Shown only when there are lessons. Without them, a small model takes a lesson for a result and skips its search.
LESSON_EXAMPLES: dict[str, Example] = {
    "The question gives no quantity. I will search, then answer with the price of a hat.": (
        "What does a ranger's hat cost?",
        _search(_LOOK_UP, "What does a ranger's hat cost?"),
        "Rangers: A hat costs $14.",
        "THOUGHT: The result states it.\nANSWER: A hat costs $14.",
    ),
    "The question gives 27 walks. I will search, then calculate.": (
        "I led 27 walks. What fee have I earned?",
        _search("The question gives 27 walks. I will search, then calculate.", "What is the fee for leading a walk?"),
        "Rangers: A guide earns a fee of $8 per walk.",
        "THOUGHT: Now I calculate with 27 walks.\nTOOL: calculate\nINPUT: 8 * 27",
        "216",
        "THOUGHT: That is the total.\nANSWER: $216",
    ),
}


def agent_prompt(lessons: Sequence[str] = ()) -> dict[str, Any]:
    """Return the `rule` and `examples` for `rag_agent`."""
    taught = [(f"{question}\nLesson: {lesson}", *turns) for lesson, (question, *turns) in LESSON_EXAMPLES.items()]
    return {"rule": f"{PROTOCOL_RULE}\n\n{DOCUMENT_RULE}", "examples": DOCUMENT_EXAMPLES + (taught if lessons else [])}
