"""Start real model servers on loopback, each with a small model and nothing of the user's own.

With conda, give llama.cpp and Ollama an environment each. In one, Ollama loads the other's ggml library and crashes.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

PATIENCE_SECONDS = 600
CONTEXT = 1024
ROOM_KEY = "open-sesame"
TOOLS_TEMPLATE = Path(__file__).resolve().parents[2] / "docs" / "smollm3.jinja"

# SmolLM2's own has no place for tools or thinking, and Ollama reads from a template whether a model has them.
GO_TEMPLATE = """\
{{ if .Tools }}<|im_start|>system
You can call these functions:
{{ range .Tools }}{{ .Function.Name }}: {{ .Function.Description }}
{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end -}}
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
{{ if .Think }}<think>{{ end }}"""


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, port, folder, environment):
    log = folder / "server.log"
    with log.open("wb") as output:
        server = psutil.Popen(command, stdout=output, stderr=output, env=os.environ | environment)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_listening(port):
            if server.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"{command[0]} did not start:\n{log.read_text('utf-8', 'replace')}")
            time.sleep(0.2)
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            family = [*server.children(recursive=True), server]  # Ollama runs the model in a child
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        server.wait()


@contextmanager
def transformers_serve(weights, folder):
    """Like the others, yield the settings that a learner would be given."""
    port = free_port()
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", str(weights), "--host", "127.0.0.1"]
    command += ["--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with running(command, port, folder, {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}):
        yield {"MODEL": f"openai:{weights}", "BASE_URL": f"http://127.0.0.1:{port}/v1"}


@contextmanager
def llama_server(gguf, folder):
    port = free_port()
    command = [program("llama-server"), "-m", gguf, "--alias", "room-model", "--host", "127.0.0.1", "--port", port]
    command += ["--parallel", 1, "--ctx-size", CONTEXT, "--threads", 1, "--api-key", ROOM_KEY]
    command += ["--jinja", "--chat-template-file", TOOLS_TEMPLATE]
    # It listens before its model is loaded, and Groundup waits out its 503s.
    with running(list(map(str, command)), port, folder, {"OMP_NUM_THREADS": "1"}):
        yield {"MODEL": "openai:room-model", "BASE_URL": f"http://127.0.0.1:{port}/v1", "ROOM_KEY": ROOM_KEY}


@contextmanager
def ollama_server(gguf, folder):
    ollama, port, modelfile = program("ollama"), free_port(), folder / "Modelfile"
    modelfile.write_bytes(f'FROM "{gguf}"\nPARAMETER num_thread 1\nTEMPLATE """{GO_TEMPLATE}"""\n'.encode())
    environment = dict.fromkeys(("HOME", "USERPROFILE"), str(folder)) | {
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_MODELS": str(folder / "models"),
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT),
        "OLLAMA_NO_CLOUD": "1",
        "no_proxy": "127.0.0.1",
    }
    with running([ollama, "serve"], port, folder, environment):
        command = [ollama, "create", "room-model", "--file", str(modelfile)]
        made = subprocess.run(command, env=os.environ | environment, capture_output=True, timeout=PATIENCE_SECONDS)
        assert made.returncode == 0, made.stderr.decode(errors="replace")
        yield {"MODEL": "ollama:room-model", "BASE_URL": f"http://127.0.0.1:{port}/v1"}
