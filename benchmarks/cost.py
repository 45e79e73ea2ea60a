"""Count the calls and tokens that one pass through the solutions sends to a learner's own provider.

    python benchmarks/cost.py

Whole-set experiments name the default model, so they are not counted, and nor is an exact repeat.
The exam is left out, since its calls are those of the learner's own program.
"""

import io
import os
from contextlib import redirect_stdout
from typing import Any

import nbformat
from IPython.core.interactiveshell import InteractiveShell

from groundup import ask, model_tokens, use_model
from groundup.authoring.build import CHECKOUT
from groundup.exam.stages import LESSON_NUMBER
from groundup.models import first_tokens
from groundup.models.request import Reply, Request, TokenRequest, Tokens
from groundup.state.notices import without_warnings
from groundup.state.paths import scratch_home


class Meter:
    """Stands where the learner's provider would, and answers from the recordings."""

    name = "meter"

    def __init__(self) -> None:
        self.tokens: dict[str, tuple[int, int]] = {}

    def complete(self, request: Request) -> Reply:
        settings: dict[str, Any] = {
            name: getattr(request, name) for name in ("max_tokens", "temperature", "stop", "seed")
        }
        with use_model("local"):
            text = ask(request.messages, **settings)
        sent = "\n".join(message["content"] for message in request.messages)
        self.tokens[request.key] = len(model_tokens(sent)), len(model_tokens(text))
        return Reply(text)

    def first_tokens(self, request: TokenRequest) -> Tokens:
        self.tokens[request.key] = len(model_tokens("\n".join(each["content"] for each in request.messages))), 1
        with use_model("local"):
            return first_tokens(list(request.messages))


def main() -> None:
    os.environ.pop("GROUNDUP_REPLAY", None)
    shell = InteractiveShell.instance()  # some cells await, or ask for help
    with scratch_home(), without_warnings(), use_model(Meter()) as meter, redirect_stdout(io.StringIO()):
        for path in sorted((CHECKOUT / "solutions").glob("*.ipynb")):
            if path.name.startswith(LESSON_NUMBER):
                continue
            shell.reset()
            for cell in nbformat.read(path, as_version=4).cells:
                if cell.cell_type == "code":
                    shell.run_cell(cell.source).raise_error()
    sent, received = map(sum, zip(*meter.tokens.values()))
    print(f"{len(meter.tokens)} calls, {sent:,} input tokens, {received:,} output tokens")


if __name__ == "__main__":
    main()
