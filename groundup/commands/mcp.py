"""`groundup mcp`."""

import argparse
import json
import os
import sys

from groundup.commands import Commands
from groundup.commands.agent import add_agent_arguments, agent_config
from groundup.state.errors import GroundupError
from groundup.state.extras import require_extra


def register(commands: Commands) -> None:
    mcp = commands.add_parser("mcp", help="offer the finished agent's search and ask to an MCP client")
    add_agent_arguments(mcp)
    mcp.add_argument("--setup", action="store_true", help="print the lines that connect a client, and stop")
    mcp.add_argument("--workspace", metavar="FOLDER", help="look for .env and saved state as if run in this folder")
    mcp.set_defaults(run=_mcp, store=None, collection=None)


def _mcp(options: argparse.Namespace) -> int:
    require_extra("mcp")
    from groundup.assistant import mcp_server

    if options.workspace:  # a client starts the server in a folder of its own choosing
        if not os.path.isdir(options.workspace):
            raise GroundupError(f"There is no folder {options.workspace}. Run `groundup mcp DOCS --setup` again.")
        os.chdir(options.workspace)
    docs, config = os.path.abspath(os.path.expanduser(options.docs)), agent_config(options)
    if not options.docs or not os.path.exists(docs):
        raise GroundupError(f"No file or folder was found at {options.docs or '(an empty path)'}. Check the spelling.")
    if not options.setup:
        mcp_server.serve(docs, config, options.mine)
        return 0
    arguments = ["-P", "-m", "groundup", "mcp", docs, "--workspace", os.getcwd(), *["--mine"] * options.mine]
    arguments += ["--config", os.path.abspath(os.path.expanduser(options.config))] if options.config else []
    arguments += ["--agent", options.agent] if options.agent else []
    print(json.dumps({"mcpServers": {"groundup": {"command": sys.executable, "args": arguments}}}, indent=2))
    return 0
