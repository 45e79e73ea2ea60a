"""Lesson 21: how does it hold a conversation?"""

from groundup.checks.spec import Case, Exercise, Raises
from groundup.reference import follow_up_messages

KAYAK = [("What does a kayak cost?", "$19.")]
FOLLOW_UP = f'rewrite_follow_up("And a canoe?", {KAYAK})'

REWRITE_FOLLOW_UP = Exercise(
    "rewrite_follow_up",
    hints=[
        "An empty list counts as false, so `if not turns:` deals with the first question of a conversation.",
        'reply.split("\\n")[0] is the first line. And `a or b` gives b when a is empty.',
    ],
    cases=[
        Case('rewrite_follow_up("Why?", [])', "Why?", "With no turns, return the question, and do not call the model."),
        Case('rewrite_follow_up("How?", [])', "How?", "Return the question that you were given."),
        Case(FOLLOW_UP, "What does a canoe cost?", "Return the model's reply.", replies=["What does a canoe cost?"]),
        Case(
            FOLLOW_UP,
            [follow_up_messages("And a canoe?", KAYAK)],
            "Call ask once, with follow_up_messages(question, turns).",
            look="model.calls",
            about="what the model was sent",
            replies=["What does a canoe cost?"],
        ),
        Case(
            FOLLOW_UP,
            "What does a canoe cost?",
            "This reply goes on to invent an answer. Keep its first line, without the spaces at its end.",
            replies=["What does a canoe cost?  \nAssistant: $7."],
        ),
        Case(FOLLOW_UP, "And a canoe?", "The reply was empty, so return the question as it was typed.", replies=[""]),
    ],
    sample=Case(FOLLOW_UP, None, "", replies=["What does a canoe cost?"]),
    retired=True,
)

A, B, C = ("a", "A"), ("b", "a much longer reply"), ("c", "C")
TURNS = f"turns = {[A, B, C]}  # with size=len, these cost 21, 39 and 21"

NEWEST_TURNS = Exercise(
    "newest_turns",
    hints=[
        "reversed(turns) goes from the newest to the oldest. Keep a running total as you go.",
        "Stop with `break` at the first turn that does not fit. Then remember to put what you kept back in order.",
    ],
    cases=[
        Case("newest_turns([], 50, len)", [], "With no turns, there is nothing to keep."),
        Case(
            "newest_turns(turns, 100, len)",
            [A, B, C],
            "All of them fit. Measure each with size(transcript([turn])).",
            [([C, B, A], "They are newest first. Put them back in the order in which they were said.")],
            setup=TURNS,
        ),
        Case(
            "newest_turns(turns, 60, len)",
            [B, C],
            "The last two cost exactly 60, which fits.",
            [([A, B], "You kept the oldest. Begin at the end of the list.")],
            setup=TURNS,
        ),
        Case(
            "newest_turns(turns, 59, len)",
            [C],
            "The last two cost 60, which is too much.",
            [([A, C], "That leaves a hole in the conversation. Stop at the first turn that does not fit.")],
            setup=TURNS,
        ),
        Case(
            "newest_turns(turns, 20, len)",
            [],
            "Not even the newest fits.",
            [([A, B, C], "Nothing fits, and you returned everything. Beware that turns[-0:] is the whole list.")],
            setup=TURNS,
        ),
        Case(
            "newest_turns(turns, 21, len)",
            [A, B, C],
            "Leave the caller's list as it was.",
            setup=TURNS,
            look="turns",
            about="`turns`, after the call",
        ),
    ],
)

SUMMARISE_OLD = Exercise(
    "summarise_old",
    hints=[
        "Call newest_turns twice: with the whole budget, to see if everything fits, and then with budget - room.",
        "Hand `size` on to newest_turns. If k turns were kept, the others are turns[:len(turns) - k].",
    ],
    cases=[
        Case(
            "summarise_old(turns, 81, 10, len)",
            ("", [A, B, C]),
            "They all fit the whole budget, so no room need be set aside, and the model is not called. "
            "Pass `size` on to newest_turns.",
            setup=TURNS,
        ),
        Case(
            "summarise_old(turns, 80, 10, len)",
            ("a", [B, C]),
            "Return the model's reply, and the newest turns that fit in budget - room. Pass `size` on to newest_turns.",
            setup=TURNS,
            replies=["a"],
        ),
        Case(
            "summarise_old(turns, 65, 10, len)",
            ("a, b", [C]),
            "The summary takes 10 of the 65, which leaves too little for two turns.",
            setup=TURNS,
            replies=["a, b"],
        ),
        Case(
            "summarise_old(turns, 80, 12, len)",
            ("User: a\nAssistant: A", 12),
            "Send the summary_messages of only the turns that were left out, with max_tokens=room.",
            setup=TURNS,
            look='model.calls[0][-1]["content"], model.requests[0].max_tokens',
            about="the last message that the model was sent, and its max_tokens",
            replies=["a"],
        ),
        Case(
            "summarise_old(turns, 25, 10, len)",
            3,
            "No turn was kept, so all three go into the summary. Beware that turns[:-0] is an empty list.",
            setup=TURNS,
            look='model.calls[0][-1]["content"].count("User:")',
            about="the number of turns that the model was sent",
            replies=["a, b, c"],
        ),
        Case(f"summarise_old({[A]}, 60, 10, len)", ("", [A]), "This one turn fits, so return it."),
        Case(
            f"summarise_old({[A, A, A, A]}, 70, 30, len)",
            (("c", [A]), "\n".join(["User: a\nAssistant: A"] * 3)),
            "Each of these costs 21, and 40 are left for them. So keep the last, and summarise the other three.",
            look='result, model.calls[0][-1]["content"]',
            about="your result, and the last message that the model was sent",
            replies=["c"],
        ),
    ],
    sample=Case("summarise_old(turns, 80, 10, len)", None, "", setup=TURNS, replies=["a"]),
)

TOKENS_TO_READ = Exercise(
    "tokens_to_read",
    hints=[
        "Keep the previous prompt in a variable, which is an empty list at first.",
        "zip(previous, prompt) pairs their tokens, and ends with the shorter. Count pairs until the first that differ.",
    ],
    cases=[
        Case('tokens_to_read([["a", "b"]])', [2], "The first prompt must be read whole."),
        Case('tokens_to_read([["a", "b"], ["a", "b", "c"]])', [2, 1], "The second shares two tokens with the first."),
        Case(
            'tokens_to_read([["a", "b", "c"], ["x", "b", "c"]])',
            [3, 3],
            "The very first token differs, so all must be read.",
            [([3, 1], "Only a shared beginning counts. Stop counting at the first difference.")],
        ),
        Case('tokens_to_read([["a", "b", "c"], ["a", "x"]])', [3, 1], "A prompt may be shorter than the one before."),
        Case(
            'tokens_to_read([["a", "b"], ["x"], ["a", "b"], ["a", "b"]])',
            [2, 1, 2, 0],
            "Compare each prompt with the one just before it, and with no other.",
        ),
    ],
)

UNTIL_STOP = Exercise(
    "until_stop",
    hints=[
        "Keep the text that you have not yet yielded in a variable, and add each piece to it.",
        "An ending could begin the stop if stop.startswith(ending). Try the longest first: text[0:], then text[1:].",
        "Text may be due in three places: before a whole stop, after any other piece, and at the very end.",
    ],
    cases=[
        Case(
            'list(until_stop(["a", "bc"], "END"))',
            ["a", "bc"],
            "Yield each piece as it comes, when none of it could begin the stop.",
            [
                (["abc"], "That waits for the whole reply. Yield inside the loop, and beware that text[:-0] is empty."),
                (
                    Raises(TypeError, "'NoneType' object is not iterable"),
                    "Hand over each part with `yield`, and not `print`.",
                ),
            ],
        ),
        Case(
            'next(iter(until_stop(pieces, "END")))',
            ["b"],
            "Yield the first piece before you take the second. A function that returns a list makes its reader wait.",
            setup='pieces = iter(["a", "b"])',
            look="list(pieces)",
            about="the pieces that were not yet taken",
        ),
        Case('list(until_stop(["aENDb", "c"], "END"))', ["a"], "Yield what comes before the stop, and no more."),
        Case(
            'list(until_stop(["aE", "N", "D", "b"], "END"))',
            ["a"],
            'The stop may be split between pieces. Hold back "E" and "EN" until you know, and never yield "".',
        ),
        Case(
            'list(until_stop(["abEN", "T", "c"], "END"))',
            ["ab", "ENT", "c"],
            'Once "T" comes, the "EN" that you held back is safe.',
        ),
        Case('list(until_stop(["aEN"], "END"))', ["a", "EN"], "When the pieces run out, yield what you held back."),
        Case(
            'list(until_stop(["EaE", "END"], "END"))',
            ["Ea", "E"],
            'Only an ending is held back, and not everything from the first "E".',
        ),
        Case(
            'list(until_stop(["x--", "-"], "---"))',
            ["x"],
            'Both "-" and "--" could begin this stop. Hold back the longest.',
        ),
        Case(
            'list(until_stop(pieces, "END"))',
            ["b"],
            "Once the stop is whole, take no more pieces: each one costs the model time.",
            setup='pieces = iter(["a", "END", "b"])',
            look="list(pieces)",
            about="the pieces that were never taken",
        ),
    ],
)

EXERCISES = [REWRITE_FOLLOW_UP, NEWEST_TURNS, SUMMARISE_OLD, TOKENS_TO_READ, UNTIL_STOP]
