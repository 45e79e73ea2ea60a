"""What the pages on providers tell people to run and to expect."""

import json
import re
from pathlib import Path

import pytest
from real_servers import TOOLS_TEMPLATE

from groundup.models import chat_text, openai_form, smollm_form
from groundup.models.blocks import ToolRequest, as_function
from groundup.workspace.doctor.provider import NAMES

ROOT = Path(__file__).resolve().parents[2]
SETUP = (ROOT / "provider_setup.md").read_text(encoding="utf-8")
SERVERS = (ROOT / "docs" / "classroom_servers.md").read_text(encoding="utf-8")
TOOLS = [{"name": "halve", "description": "Halves a number.", "input_schema": {"type": "object"}}]


def rendered(messages, tools=None):
    """Render as vLLM does: with transformers, and with each call's arguments as a dict."""
    from transformers.utils.chat_template_utils import render_jinja_template

    for call in (call for message in messages for call in message.get("tool_calls", ())):
        call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    template = TOOLS_TEMPLATE.read_text(encoding="utf-8")
    return render_jinja_template([messages], tools, chat_template=template, add_generation_prompt=True)[0][0]


@pytest.mark.parametrize("system", ["", "Be brief."])
def test_a_rooms_model_reads_the_same_tools_and_results_as_the_local_one(system):
    calls = [{"type": "tool_use", "id": f"call_{n}", "name": "halve", "input": {"n": n}} for n in (4, 6)]
    results = [{"type": "tool_result", "tool_use_id": f"call_{n}", "content": str(n // 2)} for n in (4, 6)]
    messages = [
        {"role": "user", "content": "Halve 4."},
        {"role": "assistant", "content": calls[:1]},
        {"role": "user", "content": results[:1]},
        {"role": "assistant", "content": "2"},
        {"role": "user", "content": "Halve 4 and 6."},
        {"role": "assistant", "content": [{"type": "text", "text": "Both."}, *calls]},
        {"role": "user", "content": results},
    ]
    local = smollm_form.to_request(ToolRequest("room-model", messages, TOOLS, system, 200, 0.0, 0, False)).messages
    sent = openai_form.to_messages(messages, system)
    assert rendered(sent, list(map(as_function, TOOLS))) == chat_text(local)


@pytest.mark.parametrize(
    ("program", "options"),
    [
        ("vllm serve", "--enable-auto-tool-choice --tool-call-parser hermes --chat-template"),
        ("llama-server", "--jinja --chat-template-file"),
    ],
)
def test_a_rooms_command_switches_tools_on(program, options):
    [command] = [line for line in SERVERS.splitlines() if line.startswith(program)]
    assert f"{options} {TOOLS_TEMPLATE.relative_to(ROOT).as_posix()}" in command


def test_each_cost_follows_from_its_prices():
    counts = re.search(r"about ([\d,]+) input and ([\d,]+) output tokens", SETUP).groups()
    sent, received = (int(count.replace(",", "")) / 1e6 for count in counts)
    rows = re.findall(r"\| [$₹]([\d.]+) \| [$₹]([\d.]+) \| about [$₹]([\d.]+) \|", SETUP)
    assert rows
    for price_in, price_out, cost in rows:
        assert round(sent * float(price_in) + received * float(price_out), len(cost.partition(".")[2])) == float(cost)


def test_the_example_file_has_every_setting():
    example = (ROOT / ".env.example").read_text(encoding="utf-8")
    assert set(re.findall(r"^# GROUNDUP_(\w+)=", example, re.MULTILINE)) == set(NAMES)
