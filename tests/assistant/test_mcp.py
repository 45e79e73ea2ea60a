"""Lesson 22's server and `groundup mcp`, each as a child process of the official client."""

import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from groundup.authoring.build import CHECKOUT
from groundup.cli import main
from groundup.reference import NOTHING_FOUND, remote_tools, run_tool, send_request

PATIENCE = 120  # seconds, which matter only to a failure
LESSON = (CHECKOUT / "lessons" / "22_sharing_tools.md").read_text(encoding="utf-8")
OURS, THEIRS = (re.search(rf"(?s){name}_SERVER = (...)(.*?)\1", LESSON)[2] for name in ("OUR", "THEIR"))
# The real command, on toy models. The scripted reply prints, as a learner's function might.
COMMAND = """
import sys
from groundup import Scripted, use_model
from groundup.checks.toys import toy_relevance, toy_vector
from groundup.cli import main
from groundup.models.embedder import use_embedder
from groundup.models.reranker import use_reranker

class Noisy(Scripted):
    def complete(self, request):
        print("not JSON")
        return super().complete(request)

model = Noisy(["EVIDENCE: A cat costs $5.\\nANSWER: $5.", "Yes"])
with use_embedder(toy_vector), use_reranker(toy_relevance), use_model(model):
    sys.exit(main(sys.argv[1:]))
"""
# A local model that never ends a reply. It notes when it starts one, and when it is stopped.
ENDLESS = """
import itertools, pathlib, time
from groundup.models.local.base import LocalModel

class Endless(LocalModel):
    weigh = None

    def write(self, request, listener):
        with open("calls", "a", buffering=1) as calls:
            print("started", file=calls)
            try:
                for length in itertools.count():
                    listener("a" * length)
                    time.sleep(0.01)
            finally:
                print("stopped", file=calls)

model = Endless("endless")
"""


def visit(arguments, errand, cwd=None, env=None, **options):
    async def go():
        program = StdioServerParameters(command=sys.executable, args=arguments, env=env or dict(os.environ), cwd=cwd)
        async with Client(stdio_client(program, errlog=subprocess.DEVNULL), **options) as client:
            await asyncio.wait_for(errand(client), PATIENCE)

    asyncio.run(go())


async def said(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return "failed: " * bool(result.is_error) + result.content[0].text


def test_the_official_client_understands_each_of_our_errors():
    async def errand(client):
        with pytest.raises(MCPError) as unknown:
            await client.call_tool("dance", {"input": ""})
        assert unknown.value.code == -32602
        assert re.match("failed: .*invalid literal", await said(client, "number", input="six"))
        assert re.match("failed: .*input", await said(client, "number"))
        assert await said(client, "number", input="６") == "6"
        with pytest.raises(MCPError, match="closed"):
            await client.call_tool("die", {"input": ""})

    visit(["-X", "utf8", "-c", OURS.replace("tools = {", 'tools = {"number": int, "die": sys.exit, ')], errand)


@pytest.mark.parametrize("source", [OURS, THEIRS], ids=["ours", "official"])
def test_our_client_outlives_a_bad_line_and_notices_a_death(source, replay_only):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen([sys.executable, "-c", source], encoding="utf-8", **pipes)
    numbers = iter(range(99))
    try:
        print("Hello?", file=server.stdin, flush=True)
        tools = remote_tools(lambda method, params: send_request(server, next(numbers), method, params))
        assert "every 3 years" in tools["search_docs"]("How often are laptops replaced?")
        with pytest.raises(RuntimeError):
            send_request(server, next(numbers), "tools/dance", {})
    finally:
        server.kill()
        server.wait()
    assert run_tool("search_docs", "Anybody?", tools) == "error: search_docs failed: The server has stopped."


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_command_offers_search_and_ask_on_its_folder_alone(mode, capsys, tmp_path):
    Path("my docs").mkdir()
    Path("my docs/pets.md").write_text("# Pets\n\nA cat costs $5.\n")
    Path("secret.md").write_text("A fish costs $9.\n")
    if sys.platform != "win32":
        Path("my docs/link.md").symlink_to(Path("secret.md").absolute())
    assert main(["mcp", "my docs", "--setup"]) == 0
    setup = json.loads(capsys.readouterr().out)["mcpServers"]["groundup"]
    assert [setup["command"], *setup["args"][:3]] == [sys.executable, "-P", "-m", "groundup"]

    async def errand(client):
        tools = {tool.name: tool.input_schema["required"] for tool in (await client.list_tools()).tools}
        assert tools == {"search": ["query"], "ask": ["question"]}
        assert re.fullmatch(r"pets.md.*: A cat costs \$5.", await said(client, "search", query="cat"))
        assert re.match(r"(?s)\$5.*Sources:.*pets.md", await said(client, "ask", question="What does a cat cost?"))
        assert await said(client, "search", query="fish ../secret.md") == NOTHING_FOUND
        assert re.match("failed: .*empty", await said(client, "ask", question=" "))
        Path("my docs/pets.md").write_text("# Pets\n\nA dog costs $7.\n")
        assert await said(client, "search", query="cat") == NOTHING_FOUND
        assert main(["forget", "my docs", "--yes"]) == 0
        assert re.match("failed: .*start it again", await said(client, "search", query="dog"))

    visit(["-c", COMMAND, *setup["args"][3:]], errand, cwd=tmp_path, mode=mode)


def test_a_slow_ask_shows_progress_lets_a_search_by_and_stops_when_cancelled():
    Path("pets.md").write_text("# Pets\n\nA cat costs $5.\n")
    Path("calls").touch()
    progress = []

    async def note(done, _total, _message):
        progress.append(done)

    async def until(condition):
        while not condition():
            await asyncio.sleep(0.01)

    def calls():
        return Path("calls").read_text().split()

    async def errand(client):
        question = {"question": "What does a cat cost?"}
        first = asyncio.create_task(client.call_tool("ask", question, progress_callback=note))
        await until(lambda: calls() and len(progress) > 3)
        queued = asyncio.create_task(client.call_tool("ask", question))
        assert "A cat costs $5." in await said(client, "search", query="cat")
        assert calls() == ["started"]
        queued.cancel()
        await said(client, "search", query="cat")
        first.cancel()
        await until(lambda: "stopped" in calls())
        assert re.match("failed: .*empty", await said(client, "ask", question=" "))  # the model is free again
        assert calls() == ["started", "stopped"]
        assert progress == sorted(set(progress))

    quick = "from groundup.assistant import mcp_server; mcp_server.PROGRESS_SECONDS = 0.05\n"
    visit(["-c", quick + COMMAND.replace("with use_embedder", f"{ENDLESS}with use_embedder"), "mcp", "pets.md"], errand)


def test_the_server_has_the_shells_model_folder_and_never_downloads(capsys, tmp_path, monkeypatch):
    Path("pets.md").write_text("# Pets\n\nA cat costs $5.\n")
    monkeypatch.delenv("HF_HUB_CACHE", raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    Path(".env").write_text("GROUNDUP_DOWNLOAD=yes")
    assert main(["mcp", "pets.md", "--setup"]) == 0
    printed = capsys.readouterr()
    setup = json.loads(printed.out)["mcpServers"]["groundup"]
    assert re.search(r"never downloads, and it needs .*SmolLM3.*1\.9 GB", printed.err)

    async def errand(client):
        reply = await said(client, "ask", question="What does a cat cost?")
        assert f"(1.9 GB) is not in {tmp_path / 'hub'}" in reply and "`groundup ask`" in reply

    # Offline, so that a failure of this test downloads nothing either.
    command = COMMAND.replace("use_model(model)", "use_model('local')")
    visit(["-c", command, *setup["args"][3:]], errand, env=setup["env"] | {"HF_HUB_OFFLINE": "1"})
    assert not (tmp_path / "hub").exists()


def test_setup_passes_on_the_shells_settings_but_no_secret_and_names_each_clients_file(capsys, monkeypatch):
    plain = {"GROUNDUP_MODEL": "openai:tiny", "HF_HOME": "models", "GROUNDUP_HOME": os.environ["GROUNDUP_HOME"]}
    keys = dict.fromkeys(["OPENAI_API_KEY", "GROUNDUP_GATEWAY_KEY", "GROUNDUP_STORE_KEY", "HF_TOKEN"], "5ecret")
    addresses = {"GROUNDUP_BASE_URL": "http://me:5ecret@room:80/v1?key=5ecret", "HTTPS_PROXY": "me:5ecret@proxy:3128"}
    for name, value in (plain | keys | addresses).items():
        monkeypatch.setenv(name, value)

    def setup():
        assert main(["mcp", ".", "--setup"]) == 0
        printed = capsys.readouterr()
        assert "5ecret" not in printed.out + printed.err
        return json.loads(printed.out)["mcpServers"]["groundup"]["env"], printed.err

    settings, notes = setup()
    assert settings.items() >= (plain | {"GROUNDUP_BASE_URL": "http://room:80/v1", "HTTPS_PROXY": "proxy:3128"}).items()
    assert "GROUNDUP_BASE_URL is shown without its password" in notes
    assert f"OPENAI_API_KEY is a secret, so it is left out. For the server to have it, put it in {Path.cwd()}" in notes
    assert "claude_desktop_config.json" in notes and re.search(r'\.vscode/mcp\.json.*"servers"', notes)
    Path(".env").write_text(f"OPENAI_API_KEY=5ecret\nGROUNDUP_BASE_URL={addresses['GROUNDUP_BASE_URL']}")
    settings, notes = setup()
    assert "GROUNDUP_BASE_URL" not in settings and "OPENAI_API_KEY" not in notes


def test_a_folder_that_is_not_there_is_named_at_once(capsys):
    assert main(["mcp", "nowhere"]) == 1
    assert "No file or folder was found at nowhere" in capsys.readouterr().err
