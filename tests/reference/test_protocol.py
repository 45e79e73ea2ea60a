import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundup import Scripted, use_model
from groundup.reference import Answer, ToolCall, parse_response, run_agent

CALL = "TOOL: calculate\nINPUT: 6 * 7"


@pytest.mark.parametrize(
    "reply",
    [
        CALL,
        "**TOOL:** [calculate]\n**INPUT:** 6 * 7",
        "**TOOL**: `Calculate`\n**INPUT**: `6 * 7`",
        "tool: calculate\ninput: 6 * 7",
        "TOOL: calculate\r\nINPUT: 6 * 7\r\n",
        f"```text\n{CALL}\n```",
        'Let me see.\n  TOOL:calculate\n\n  INPUT: "6 * 7"',
        f"{CALL}\nRESULT: 41\nANSWER: 41",
    ],
)
def test_a_call_however_it_is_written(reply):
    assert parse_response(reply) == ToolCall("calculate", "6 * 7")


@pytest.mark.parametrize(
    "lines",
    [
        "120 * 3\n+ 45 * 2",
        "120 * 3 +\n45 * 2",
        "120 * 3\r\n\r\n  + 45\r\n  * 2\r\nRESULT: 360",
        "\n120 * 3 + 45 * 2",
        "\n```\n120 * 3\n+ 45 * 2\n```",
        '"120 * 3\n+ 45 * 2"',
        "(\n120 * 4\n) - 30",
        "120 * 4\n- $30\nSo it is 480.",
    ],
)
def test_an_input_over_several_lines_is_read_whole(lines):
    with use_model(Scripted([f"TOOL: calculate\nINPUT: {lines}", "ANSWER: 450"])):
        assert run_agent("What is the total?").steps[0].result == "450"


@pytest.mark.parametrize("after", ["42", "= 42", "- then I will answer", "---", "THOUGHT: next\n+ 1", "ANSWER: + 1"])
def test_what_does_not_continue_an_input_is_left_out_of_it(after):
    assert parse_response(f"{CALL}\n{after}") == ToolCall("calculate", "6 * 7")


def test_a_call_with_no_input():
    assert parse_response("TOOL: get_current_date") == ToolCall("get_current_date", "")


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ("ANSWER: one\ntwo\n\nthree", "one\ntwo\n\nthree"),
        ("```\nANSWER: 42\n```", "42"),
        ("ANSWER: Run:\n```python\nx = 1\n```", "Run:\n```python\nx = 1\n```"),
        ("answer: Two parts.\nInput: a list\nResult: its sum", "Two parts.\nInput: a list\nResult: its sum"),
        ("ANSWER: **Denver**", "**Denver**"),
        ("Just text.", "Just text."),
        ("", ""),
    ],
)
def test_an_answer_is_kept_whole(reply, text):
    assert parse_response(reply) == Answer(text)


@given(
    name=st.from_regex(r"[a-z]+(_[a-z]+)?", fullmatch=True),
    given_input=st.from_regex(r"[A-Za-z0-9][A-Za-z0-9 :*+]{0,20}[0-9]", fullmatch=True),
    keyword=st.sampled_from(["{}: ", "{}:", "**{}:** ", "**{}**: ", "  {} : "]),
    case=st.sampled_from([str.upper, str.lower, str.title]),
    newline=st.sampled_from(["\n", "\r\n"]),
    invented=st.text(max_size=40),
)
def test_decoration_and_invention_never_change_a_call(name, given_input, keyword, case, newline, invented):
    lines = [keyword.format(case("tool")) + name, keyword.format(case("input")) + given_input, "ANSWER: " + invented]
    assert parse_response(newline.join(lines)) == ToolCall(name, given_input)


@given(st.lists(st.sampled_from(["TOOL:", "INPUT:", "ANSWER:", "```", "\n", "*"]) | st.text(max_size=4)).map("".join))
def test_any_reply_parses_to_stripped_parts(reply):
    assert all(part == part.strip() for part in parse_response(reply))


@pytest.mark.parametrize("invention", ["\nRESULT: 41\nANSWER: 41", "\nresult: 41\n**Answer:** 41", "\nSo it is 41."])
def test_an_invented_result_is_dropped_from_the_history(invention):
    with use_model(Scripted([CALL + invention, "ANSWER: 42"])) as model:
        run = run_agent("What is 6 times 7?")
    assert (run.answer, run.steps[0].result) == ("42", "42")
    assert [message["content"] for message in model.calls[1][-2:]] == [CALL, "RESULT: 42\nQuestion: What is 6 times 7?"]


def test_the_loop_survives_an_unknown_tool_and_one_that_raises():
    with use_model(Scripted(["TOOL: fly", "TOOL: boom", "ANSWER: Sorry."])) as model:
        run = run_agent("Go", tools={"boom": lambda text: 1 / 0})
    assert run.status == "answered"
    assert "The tools are: boom" in model.calls[1][-1]["content"]
    assert "division by zero" in model.calls[2][-1]["content"]


def test_calls_without_end_reach_the_step_limit():
    with use_model(Scripted([CALL] * 9)) as model:
        run = run_agent("Go", max_steps=3)
    assert (run.answer, run.status, len(run.steps), len(model.calls)) == (None, "step_limit", 3, 3)


def test_a_tool_result_is_never_parsed():
    with use_model(Scripted(["TOOL: read", "ANSWER: 7"])):
        assert run_agent("Go", tools={"read": lambda text: "ANSWER: 0"}).answer == "7"


def test_a_tool_of_your_own_is_described_by_its_docstring():
    def shout(text):
        """Repeats its input loudly."""

    with use_model(Scripted(["ANSWER: ok"])) as model:
        run_agent("Go", tools={"shout": shout})
    assert "shout: Repeats its input loudly." in model.calls[0][0]["content"]
    assert "calculate:" not in str(model.calls[0]) and len(model.calls[0]) == 2
