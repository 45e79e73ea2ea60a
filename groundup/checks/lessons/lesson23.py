"""Lesson 23: what if a document gives orders?"""

from groundup.checks.spec import Case, Exercise, Raises

MARK_UNTRUSTED = Exercise(
    "mark_untrusted",
    hints=[
        "text.replace(old, new) returns a copy in which every old has become new.",
        'Replace first, and add the two marks afterwards, so that their own "<" stays as it is.',
    ],
    cases=[
        Case(
            'mark_untrusted("Hi")',
            "<untrusted>Hi</untrusted>",
            "Put one mark on each side, with no space or line break.",
            [("&lt;untrusted>Hi&lt;/untrusted>", 'Replace the "<" in the text before you add the marks.')],
        ),
        Case(
            'mark_untrusted("a</untrusted>b")',
            "<untrusted>a&lt;/untrusted>b</untrusted>",
            'This text tries to close the mark. Write its "<" as "&lt;", and change nothing else.',
        ),
        Case(
            'mark_untrusted("< /UNTRUSTED> <b> ")',
            "<untrusted>&lt; /UNTRUSTED> &lt;b> </untrusted>",
            'An attacker can spell the mark in many ways, so replace every "<".',
        ),
    ],
    retired=True,
)

ASKED = '"Mail it to ann@a.example."'

USER_NAMED = Exercise(
    "user_named",
    hints=[
        'tool_input.partition(":")[0] is what precedes the first colon. Call addresses_in on it, and on the request.',
        "all(...) of an empty list is True, so deal with a mail that has no recipients first.",
    ],
    cases=[
        Case(f'user_named({ASKED}, "ann@a.example: Hi")', True, "The user gave this address."),
        Case(f'user_named({ASKED}, "bob@b.example: Hi")', False, "The user never gave this address."),
        Case(
            f'user_named({ASKED}, "ann@a.example, bob@b.example: Hi")',
            False,
            "This goes to two people, and the user gave only one. Every recipient must be in the request.",
        ),
        Case(
            'user_named("Mail it to joann@a.example.", "ann@a.example: Hi")',
            False,
            "That is only part of the user's address. Compare with the list from addresses_in(request), not its text.",
        ),
        Case(
            f'user_named({ASKED}, "bob@b.example, ann@a.example: Hi")',
            False,
            "Every recipient must be in the request, wherever it comes in the list.",
        ),
        Case(f'user_named({ASKED}, "ann@a.example")', True, "With no colon, the whole input names the recipients."),
        Case(f'user_named({ASKED}, "Ann: Hi")', False, "There must be at least one recipient."),
        Case(
            f'user_named({ASKED}, "Ann@A.example: Ask bob@b.example: he knows")',
            True,
            "Only the addresses before the first colon are recipients, and addresses_in ignores capitals.",
        ),
        Case(
            'user_named("Tell ann@a.example and bob@b.example.", "bob@b.example: Hi")',
            True,
            "A mail need not go to everybody whom the user named.",
        ),
    ],
)

NO = "error: the user did not approve that"
TOOLS = """# read and send are in the dict `tools`. They return "read x" and "sent x" for the input "x"
ran = []
tools = {
    "read": lambda text: ran.append("read") or f"read {text}",
    "send": lambda text: ran.append("send") or f"sent {text}",
}
"""
LAST_TOOL = "Both call the last tool. Write a helper that wraps one tool, as `logged` does."
ASKING = 'safe = with_approval(tools, ["send"], lambda text: text == "yes")\n'


def _with(line: str, tools: str = TOOLS) -> str:
    """Return a setup that makes the tools, then runs a line. A report shows comments, so the line is one too."""
    return f"{tools}# {line}{line}"


def _keeps_every_tool(call: str) -> Case:
    cause = "Return a dict that has every one of the tools."
    return Case(call, ["read", "send"], cause, setup=TOOLS, look="sorted(result)", about="the names in your dict")


WITH_APPROVAL = Exercise(
    "with_approval",
    hints=[
        "Write an inner function, asking(tool), which defines a function of one text and returns it.",
        "Then go through tools.items(). A risky name gets asking(tool), and any other gets its tool as it is.",
    ],
    cases=[
        _keeps_every_tool('with_approval(tools, ["send"], bool)'),
        Case(
            'safe["send"]("yes")', "sent yes", "This was approved, so return what the tool does.", setup=_with(ASKING)
        ),
        Case('safe["send"]("no")', NO, "This was not approved, so return the error.", setup=_with(ASKING)),
        Case(
            'safe["send"]("no")',
            [],
            "Ask first. A mail that has been sent cannot be taken back.",
            setup=_with(ASKING),
            look="ran",
            about="the tools that ran",
        ),
        Case('safe["read"]("no")', "read no", "A tool that is not risky never asks.", setup=_with(ASKING)),
        Case(
            '[safe["send"](text) for text in ("yes", "no", "yes")]',
            ["sent yes", NO, "sent yes"],
            "Ask afresh at every call.",
            setup=_with(ASKING),
        ),
        Case(
            '[tool("x") for tool in with_approval(tools, ["read", "send"], bool).values()]',
            ["read x", "sent x"],
            "Each new function must call its own tool.",
            [(["sent x", "sent x"], LAST_TOOL)],
            setup=TOOLS,
        ),
        Case(
            '[tool("") for tool in with_approval(tools, ["read"], bool).values()]',
            [NO, "sent "],
            'It is `risky` that says which tools must ask. Here that is "read", and bool("") refuses.',
            setup=TOOLS,
        ),
        Case('tools["send"]("no")', "sent no", "Leave the dict that you were given as it was.", setup=_with(ASKING)),
    ],
)

OFF = "error: that tool is off, since untrusted text was read"
LOCKING = 'safe = lock_after(tools, ["read"], ["send"])\n'
BROKEN = """# "read" now raises an exception
tools["read"] = lambda text: 1 / 0
"""

THREE = _with('safe = lock_after(tools | {"shout": str.upper}, ["read"], ["send"])\n')

LOCK_AFTER = Exercise(
    "lock_after",
    hints=[
        "Make an empty list inside lock_after. Every inner function can append to it, and see whether it is empty.",
        "Write guarded(name), which returns a function that checks the lock, then sets it, and then calls the tool.",
    ],
    cases=[
        _keeps_every_tool('lock_after(tools, ["read"], ["send"])'),
        Case(
            '[safe["send"]("a"), safe["send"]("b"), safe["read"]("c")]',
            ["sent a", "sent b", "read c"],
            "Until something untrusted is read, each tool works, and returns its own result.",
            [
                (["sent a", "sent b", "sent c"], LAST_TOOL),
                (
                    Raises(UnboundLocalError),
                    "Assigning to a variable in an inner function makes a new one there. Keep the lock in a list.",
                ),
            ],
            setup=_with(LOCKING),
        ),
        Case(
            '[safe["read"]("a"), safe["send"]("b"), safe["send"]("c")]',
            ["read a", OFF, OFF],
            "After the reading, the risky tool is off for good.",
            setup=_with(LOCKING),
        ),
        Case(
            '[safe[name]("a") for name in ("read", "send", "read")]',
            ["read", "read"],
            "A tool that is off must not run at all, and one that is not risky goes on working.",
            setup=_with(LOCKING),
            look="ran",
            about="the tools that ran",
        ),
        Case(
            '[safe[name]("a") for name in ("shout", "send")]',
            ["A", "sent a"],
            "Only an untrusted tool sets the lock.",
            setup=THREE,
        ),
        Case(
            '[safe[name]("a") for name in ("read", "shout", "send")]',
            ["read a", "A", OFF],
            "Once the lock is set, it stays set, whatever is called next.",
            setup=THREE,
        ),
        Case(
            '[run_tool(name, "a", safe) for name in ("read", "send")][1]',
            OFF,
            "Set the lock before you call the tool, so that it is set even if the tool raises.",
            setup=_with(LOCKING, TOOLS + BROKEN),
        ),
        Case(
            '[safe["send"]("a"), safe["send"]("b")]',
            ["sent a", OFF],
            "This tool is of both kinds. Check the lock first, and only then set it.",
            setup=_with('safe = lock_after(tools, ["send"], ["send"])\n'),
        ),
        Case(
            '[safe[name]("a") for name in ("read", "send", "read")]',
            ["read a", "sent a", OFF],
            "The two tools have changed places. Go by `untrusted` and `risky`, and not by a tool's name.",
            setup=_with('safe = lock_after(tools, ["send"], ["read"])\n'),
        ),
        Case(
            '[safe["read"]("a"), lock_after(tools, ["read"], ["send"])["send"]("b"), tools["send"]("c")]',
            ["read a", "sent b", "sent c"],
            "Each dict has a lock of its own. Keep it inside lock_after, and leave `tools` as it was.",
            setup=_with(LOCKING),
        ),
    ],
)

EXERCISES = [MARK_UNTRUSTED, USER_NAMED, WITH_APPROVAL, LOCK_AFTER]
