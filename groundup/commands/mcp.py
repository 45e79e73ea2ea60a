"""`groundup mcp`."""

import argparse
import json
import os
import re
import sys

from groundup.commands import Commands
from groundup.commands.agent import add_agent_arguments, agent_config
from groundup.state.errors import GroundupError
from groundup.state.extras import require_extra
from groundup.state.notices import notice

# A client starts the server without the shell's environment. These are no secret, so its settings may hold them.
PLAIN = (
    *("GROUNDUP_MODEL", "GROUNDUP_DEVICE", "GROUNDUP_REPLAY", "GROUNDUP_MAX_CALLS", "GROUNDUP_TIMEOUT"),
    *("GROUNDUP_RETRY_SECONDS", "OMP_NUM_THREADS", "CUDA_VISIBLE_DEVICES", "NO_PROXY", "no_proxy"),
    *("GROUNDUP_HOME", "HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "LD_LIBRARY_PATH"),
)
ADDRESSES = ("GROUNDUP_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy")
CLAUDE_DESKTOP = {"darwin": "~/Library/Application Support/Claude/", "win32": "%APPDATA%\\Claude\\"}
WHERE = f"""
Add that to your client's settings, beside any servers that are there, and restart the client.
  Claude Desktop  {CLAUDE_DESKTOP.get(sys.platform, "~/.config/Claude/")}claude_desktop_config.json
  Claude Code     .mcp.json, in your project
  Cursor          ~/.cursor/mcp.json
  VS Code         .vscode/mcp.json, in your project, with "servers" in place of "mcpServers"
"""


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
    if options.setup:
        _print_setup(docs, options)
    else:
        mcp_server.serve(docs, config, options.mine)
    return 0


def _print_setup(docs: str, options: argparse.Namespace) -> None:
    """Only the JSON goes to standard output, so that it can be sent to a file."""
    arguments = ["-P", "-m", "groundup", "mcp", docs, "--workspace", os.getcwd(), *["--mine"] * options.mine]
    arguments += ["--config", os.path.abspath(os.path.expanduser(options.config))] if options.config else []
    arguments += ["--agent", options.agent] if options.agent else []
    settings, secrets = _shell_settings()
    server = {"type": "stdio", "command": sys.executable, "args": arguments, "env": settings}
    print(json.dumps({"mcpServers": {"groundup": server}}, indent=2), flush=True)
    notice(WHERE)
    for line in secrets + _missing_models():
        notice(line)


def _shell_settings() -> tuple[dict[str, str], list[str]]:
    """Return the settings that the server would lack, and what to do about each secret that is not among them."""
    from groundup.models.choice import choose
    from groundup.models.remote.providers import GATEWAY_KEY, PROVIDERS, ROOM_KEY
    from groundup.state.paths import find_upwards
    from groundup.state.settings import from_file

    saved, file, choice = from_file(), find_upwards(".env") or os.path.abspath(".env"), choose()
    shell = {name: value.strip() for name, value in os.environ.items() if value.strip()}
    settings, secrets = {name: shell[name] for name in PLAIN if name in shell}, []
    for name in filter(shell.get, ADDRESSES):
        # Without the address at all, the server would send the documents somewhere else.
        settings[name] = re.sub(r"^(\w+://)?(?:.*@)?([^?#]*).*", r"\1\2", shell[name])
        if settings[name] != shell[name] and name == "GROUNDUP_BASE_URL" and saved.get(name) == shell[name]:
            del settings[name]
        elif settings[name] != shell[name]:
            secrets.append(f'{name} is shown without its password or query. Add that yourself, under "env".')
    keys = [] if choice.provider == "local" else [PROVIDERS[choice.provider].key_setting, ROOM_KEY, GATEWAY_KEY]
    for name in keys:
        if name in shell and shell[name] != saved.get(name):
            beside = ", with GROUNDUP_BASE_URL beside it" if name == GATEWAY_KEY else ""
            secrets.append(
                f"{name} is a secret, so it is left out. For the server to have it, put it in {file}{beside}."
            )
    return settings, secrets


def _missing_models() -> list[str]:
    from groundup.models.choice import choose
    from groundup.models.hub import model_files
    from groundup.models.hub.model_files import EMBEDDING_MODEL, RERANKER_MODEL, SIZES

    needed = [
        EMBEDDING_MODEL,
        RERANKER_MODEL,
        *[choose().model_id] * (choose().provider == "local"),
    ]
    missing = [f"{name} ({SIZES.get(name, 'size unknown')})" for name in needed if not model_files.on_disk(name)]
    advice = "First run `groundup ask` once, on a question that the documents answer."
    return [f"The server never downloads, and it needs {', '.join(missing)}. {advice}"] if missing else []
