"""The `groundup` command."""

import argparse
import io
import sys
import warnings
from collections.abc import Sequence

from groundup.commands import (
    agent,
    build,
    doctor,
    forget,
    grade,
    importing,
    kit,
    lab,
    mcp,
    memory,
    mutate,
    reset,
    run,
    site,
    slides,
    status,
)
from groundup.state.errors import GroundupError
from groundup.state.notices import notice
from groundup.state.text import visible

COMMANDS = (
    *(lab, status, reset, importing, agent, mcp, memory, forget, run, doctor),
    *(kit, site, slides, grade, build, mutate),
)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = _parser()
    if arguments[:1] == ["lab"] and not {"-h", "--help"} & set(arguments):
        # Only a first word can be the folder. argparse would take the 9000 of `--port 9000` for it.
        folder = arguments[1:2] if arguments[1:] and not arguments[1].startswith("-") else []
        options = parser.parse_args(["lab", *folder])
        options.jupyter_args = arguments[1 + len(folder) :]
    else:
        options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows console cannot show every character of a document
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: notice(f"Warning: {message}")
            return int(options.run(options))
    except GroundupError as error:
        print(visible(str(error)), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. The work so far is kept, and the same command resumes it.", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="groundup", description="A course on retrieval, tools and Reflexion agents.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in COMMANDS:
        module.register(commands)
    return parser
