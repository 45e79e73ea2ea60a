"""`groundup ask` and `groundup eval`."""

import argparse
import json
import sys
from collections.abc import Callable
from contextlib import closing, redirect_stdout, suppress
from typing import TYPE_CHECKING

from groundup.commands import Commands
from groundup.state.errors import GroundupError
from groundup.state.notices import notice

if TYPE_CHECKING:
    from groundup.assistant import Assistant, Config


def register(commands: Commands) -> None:
    ask = commands.add_parser("ask", help="put a question to the finished agent")
    _add_answering_arguments(ask)
    # With nargs="?", argparse would not take a question that comes after an option.
    question = ask.add_argument("question", metavar="[QUESTION]", help="in quotes; without one, hold a conversation")
    question.required = False
    ask.add_argument("--trace", action="store_true", help="show each attempt, verdict and lesson as it happens")
    ask.set_defaults(run=_ask)

    evaluate = commands.add_parser("eval", help="score the finished agent on a file of questions")
    _add_answering_arguments(evaluate)
    evaluate.add_argument("questions", metavar="QUESTIONS", help="CSV, Excel or JSON Lines: question and expected")
    evaluate.add_argument("--log", metavar="FILE", help="add the run to this log, and compare it with earlier ones")
    evaluate.add_argument("--fail-under", metavar="PERCENT", type=_percentage, help="exit with 3 below this score")
    evaluate.set_defaults(run=_eval)


def add_agent_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("docs", metavar="DOCS", help="a document, or a folder of them")
    command.add_argument("--config", metavar="FILE", help="a YAML file of settings, as in lesson 14")
    command.add_argument("--agent", metavar="NAME", help="which agent in that file, if it has several")
    command.add_argument("--mine", action="store_true", help="use your own functions, where they pass their checks")


def _add_answering_arguments(command: argparse.ArgumentParser) -> None:
    add_agent_arguments(command)
    command.add_argument("--json", action="store_true", help="print one JSON object")
    command.add_argument("--store", help="keep the vectors in chroma or qdrant; add :FOLDER or :URL to say where")
    command.add_argument("--collection", metavar="NAME", help="a name in that store, for several machines to share")


def _percentage(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text.removesuffix("%"))) <= 100:
            return value
    raise argparse.ArgumentTypeError(f"{text} is not a number from 0 to 100")


def agent_config(options: argparse.Namespace) -> "Config":
    """Name any fault in the settings before the slow work starts."""
    from groundup.assistant import Config, load_config
    from groundup.models.choice import choose
    from groundup.stores.opening import check_store

    choose()
    if options.config is None and options.agent is not None:
        raise GroundupError("--agent names an agent in a file of settings, so it needs --config FILE too.")
    if options.store is not None:
        check_store(options.store)
    elif options.collection is not None:
        raise GroundupError("--collection names a collection in a store, so it needs --store too.")
    return Config() if options.config is None else load_config(options.config, options.agent)


def _open_agent(options: argparse.Namespace, config: "Config", leave_out: str | None = None) -> "Assistant":
    from groundup.assistant import Assistant
    from groundup.assistant.store_search import StoreSearch

    assistant = Assistant.open(
        options.docs,
        mine=options.mine,
        config=config,
        store=options.store,
        collection=options.collection,
        leave_out=leave_out,
    )
    if isinstance(search := assistant.search, StoreSearch) and (search.changes.added or search.changes.removed):
        notice("{}: {:,} passages sent, {:,} removed, {:,} unchanged.".format(search.store.label, *search.changes))
    return assistant


def _credit(options: argparse.Namespace, assistant: "Assistant") -> None:
    if options.mine:
        notice(assistant.parts.credits())


def _ask(options: argparse.Namespace) -> int:
    from groundup.assistant import Chat
    from groundup.assistant.agent import checked
    from groundup.state.text import printable

    question = None if options.question is None else checked(options.question)
    config, out = agent_config(options), sys.stdout
    trace = (lambda line: notice(printable(line))) if options.trace else None
    with redirect_stdout(sys.stderr), closing(_open_agent(options, config)) as agent:  # a learner's function may print
        chat = Chat(agent) if question is None else None
        _credit(options, agent)

        def answer(question: str) -> None:
            response = (chat or agent).ask(question, trace)
            print(json.dumps(response.as_dict()) if options.json else response, file=out, flush=True)

        if chat:
            return _converse(answer, chat.forget)
        answer(options.question)
    return 0


def _converse(answer: Callable[[str], None], forget: Callable[[], None]) -> int:
    """Answer each line of the input. At a keyboard, a failure or Ctrl-C ends only its own question."""
    typing = sys.stdin.isatty()
    if typing:
        notice("Type a question and press Enter. To start afresh, type new. To stop, type quit.")
    while True:
        print("\n> " if typing else "", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or line.strip().lower() in ("quit", "exit"):
            return 0
        try:
            if line.strip().lower() == "new":
                forget()
            elif line.strip():
                answer(line)
        except (GroundupError, KeyboardInterrupt) as error:
            if not typing:
                raise
            notice(str(error) or "Stopped.")


def _eval(options: argparse.Namespace) -> int:
    from groundup.assistant import report
    from groundup.assistant.evaluation import evaluate
    from groundup.documents.questions import load_questions
    from groundup.reference.given.run_log import append_run, check_log, read_log

    questions, config = load_questions(options.questions), agent_config(options)
    if options.log is not None:
        check_log(options.log)
    with redirect_stdout(sys.stderr), closing(_open_agent(options, config, options.questions)) as agent:
        _credit(options, agent)
        run = evaluate(agent, questions)
    earlier = [] if options.log is None else read_log(options.log)
    try:
        if options.log is not None:
            run = append_run(options.log, run)
    finally:  # a full disk must not cost the results too
        print(json.dumps(report.with_history(run, earlier)) if options.json else report.describe(run, earlier))
    return 3 if 100 * run["correct"] < (options.fail_under or 0) * run["total"] else 0
