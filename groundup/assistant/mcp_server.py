"""Offer a folder to an MCP client, through the official SDK. No tool takes a path, so none can be led elsewhere."""

import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext, redirect_stdout
from functools import partial
from itertools import count
from pathlib import Path
from threading import Lock

import anyio
from anyio import from_thread, to_thread
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from groundup.assistant.agent import Assistant, Trace, checked
from groundup.assistant.config import Config
from groundup.assistant.index import Index
from groundup.assistant.response import cited
from groundup.models.cancelling import cancellable
from groundup.models.choice import choose
from groundup.models.hub import no_downloads
from groundup.reference import NOTHING_FOUND
from groundup.state.errors import GroundupError
from groundup.state.questions import unattended
from groundup.state.text import printable

PROGRESS_SECONDS = 5.0  # a client may wait longer for a request that shows signs of life
NO_DOWNLOADS = (
    "This server never downloads. In a terminal, run `groundup ask` once, on a question that the documents answer. "
    "If that works, run `groundup mcp DOCS --setup` in the same terminal, and give the client its new settings."
)

_working = Lock()  # the index and the small models serve one thread at a time


def serve(docs: str, config: Config, mine: bool) -> None:
    """Answer on standard input and output, until the client closes them."""
    instructions = f"Searches, and answers from, the documents in {Path(docs).name}."
    # Below WARNING, each request's address would go to the client's log, with any password in it.
    server = MCPServer("groundup", instructions=instructions, lifespan=_printing_to_stderr, log_level="WARNING")
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    local_model = anyio.Lock()
    last_index: Index | None = None

    @contextmanager
    def agent_for(text: str) -> Iterator[Assistant]:
        """Open the folder for each call, so that a file which was changed or removed is not served as it was."""
        nonlocal last_index
        with _working, cancellable(from_thread.check_cancelled, _letting_others_work):
            checked(text)
            if last_index:
                last_index.require_kept()
            agent = Assistant.open(docs, mine=mine, config=config, confined=True)
            last_index = agent.index
            yield agent

    def passages(query: str, _trace: Trace) -> str:
        with agent_for(query) as agent:
            return "\n\n".join(map(cited, agent.find(query))) or NOTHING_FOUND

    def answer(question: str, trace: Trace) -> str:
        with agent_for(question) as agent:
            return str(agent.ask(question, trace))

    @tool
    async def search(query: str, context: Context) -> str:
        """Find the passages of the documents that best match a query. Each comes with its file and heading."""
        with _for_a_client():
            return await _in_a_thread(partial(passages, query), context)

    @tool
    async def ask(question: str, context: Context) -> str:
        """Answer one whole question from the documents, with sources. It may doubt or refuse. Slower than search."""
        with _for_a_client():
            turn = local_model if choose().provider == "local" else None
            return await _in_a_thread(partial(answer, question), context, turn)

    server.run()


@asynccontextmanager
async def _printing_to_stderr(_server: object) -> AsyncIterator[None]:
    """A learner's function may print, and standard output is the client's."""
    with redirect_stdout(sys.stderr):
        yield


@contextmanager
def _for_a_client() -> Iterator[None]:
    """Nobody is there to be asked anything, and our errors are for the client to show."""
    with unattended(), no_downloads(NO_DOWNLOADS):
        try:
            yield
        except GroundupError as error:
            raise ToolError(str(error)) from None


@contextmanager
def _letting_others_work() -> Iterator[None]:
    """A chat model is slow, and a search has no need of it."""
    _working.release()
    try:
        yield
    finally:
        _working.acquire()


async def _in_a_thread(work: Callable[[Trace], str], context: Context, turn: anyio.Lock | None = None) -> str:
    """Do the work when it has its turn. Each line of its trace is sent as progress, and silence is filled."""
    steps = count(1)

    async def report(line: str) -> None:
        await context.report_progress(next(steps), message=printable(line))

    async def show_life() -> None:
        while True:
            await report("Working on it.")
            await anyio.sleep(PROGRESS_SECONDS)

    try:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(show_life)
            async with turn or nullcontext():
                result = await to_thread.run_sync(work, lambda line: from_thread.run(report, line))
            tasks.cancel_scope.cancel()
    except ExceptionGroup as group:  # a task group wraps even a single error
        raise group.exceptions[0] from None
    return result
