"""Two learners on one read-only install and one read-only model cache."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from groundup.checks.saved import SOLVED
from groundup.classroom import hub_server
from groundup.models import hub
from groundup.models.hub import model_files
from groundup.state.paths import FIRST_LESSON
from groundup.state.store import KeyValueStore
from groundup.workspace import lab

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs" / "classroom_servers.md"
UIDS = {"learner1": 61001, "learner2": 61002}  # numbers alone: no account is made
PATIENCE_SECONDS = 600

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="JupyterHub does not run on Windows")

# The first learner solves an exercise and edits a lesson. The second must see none of that.
WORK = """
import json, os, pathlib, groundup
from groundup.checks.saved import SOLVED
from groundup.models import hub
from groundup.models.hub import model_files
from groundup.models.replay import recordings
from groundup.state.paths import home
from groundup.state.settings import setting

user, lesson = os.environ["USER"], pathlib.Path("00_start_here.ipynb")
found = {"solved": list(SOLVED.to_dict()), "edited": "learner1" in lesson.read_text("utf-8")}
found["model"] = setting("GROUNDUP_MODEL")
found["reply"] = groundup.ask("In one sentence, what is a rain gauge for?")
if user == "learner1":
    SOLVED.put("dot", {"source": "def dot(a, b): ..."})
    lesson.write_text(lesson.read_text("utf-8").replace("Start here", user), "utf-8")
    pathlib.Path("../.env").write_text("GROUNDUP_MODEL=local", "utf-8")
found |= {"home": str(home()), "package": groundup.__file__, "embedder": str(hub.fetch(model_files.EMBEDDING_MODEL))}
found["writable"] = [os.access(os.path.dirname(found[name]), os.W_OK) for name in ("package", "embedder")]
"""


def as_user(name):
    """Return a command's prefix. Root ignores permissions, so it steps down, and keeps only the right to read.

    It needs that to run a Python that is installed under root's own home.
    """
    if os.geteuid() != 0:
        return []
    uid, reading = UIDS[name], "+dac_read_search"
    prefix = ["setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"]
    prefix += [f"--inh-caps={reading}", f"--ambient-caps={reading}"]
    works = shutil.which("setpriv") and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0
    return prefix if works else []


@pytest.fixture
def machine():
    """A folder with `opt/course` and `home/USER`. pytest's own temporary folders are closed to other users."""
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder).resolve()
        top.chmod(0o755)
        course = top / "opt" / "course"
        for name in ("groundup", "notebooks", "solutions"):
            shutil.copytree(ROOT / name, course / name)
        for name in ("acme_datasets.py", "provider_setup.md", ".env.example"):
            shutil.copy2(ROOT / name, course)
        # What a careless administrator might leave above every home.
        (top / "home" / ".groundup").mkdir(parents=True)
        (top / "home" / ".env").write_text("GROUNDUP_MODEL=not-yours", encoding="utf-8")
        for name, uid in UIDS.items():
            (top / "home" / name).mkdir()
            if as_user(name):
                os.chown(top / "home" / name, uid, uid)
        yield top


@contextmanager
def read_only(folder):
    def snapshot():
        return {path: (path.lstat().st_size, path.lstat().st_mtime_ns) for path in folder.rglob("*")}

    subprocess.run(["chmod", "-R", "a+rX,a-w", folder], check=True)
    before = snapshot()
    try:
        yield
        assert snapshot() == before
    finally:
        subprocess.run(["chmod", "-R", "u+w", folder], check=True)


def assert_separate(machine, first, second):
    assert (first["solved"], first["edited"], first["model"]) == ([], False, "")
    assert (second["solved"], second["edited"], second["model"]) == ([], False, "")
    assert KeyValueStore(SOLVED.name, Path(first["home"])).get("dot")
    assert "learner1" in (Path(first["home"]).parent / FIRST_LESSON).read_text(encoding="utf-8")
    for name, found in zip(UIDS, (first, second), strict=True):
        workspace = machine / "home" / name / "my-course"
        assert found["home"] == str(workspace / ".groundup") and "rain" in found["reply"]
        assert found["package"].startswith(str(machine / "opt")) and found["embedder"].startswith(str(machine / "opt"))
        assert workspace.stat().st_mode & 0o077 == 0
        if as_user(name):
            assert {path.stat().st_uid for path in workspace.rglob("*")} == {UIDS[name]}
        if as_user(name) or os.geteuid() != 0:
            assert found["writable"] == [False, False]
    assert not list((machine / "home" / ".groundup").iterdir())


def test_two_learners_keep_their_own_work(machine):
    model = machine / "opt" / "models" / f"models--{model_files.EMBEDDING_MODEL.replace('/', '--')}"
    snapshot = model / "snapshots" / model_files.REVISIONS[model_files.EMBEDDING_MODEL]
    snapshot.mkdir(parents=True)
    for name in ("config.json", "tokenizer_config.json", "model.safetensors"):
        (snapshot / name).touch()
    start = "import os, groundup.classroom.hub_server as server\nserver.enter_workspace()\nos.chdir('notebooks')"

    def log_in(name):
        home = machine / "home" / name
        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "USER": name, "HF_HUB_OFFLINE": "1"}
        environment |= {"PYTHONPATH": str(machine / "opt" / "course"), "HF_HUB_CACHE": str(model.parent)}
        command = [*as_user(name), sys.executable, "-c", f"{start}\n{WORK}\nprint(json.dumps(found))"]
        done = subprocess.run(command, cwd=home, env=environment, capture_output=True, timeout=PATIENCE_SECONDS)
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    with read_only(machine / "opt"):
        assert_separate(machine, log_in("learner1"), log_in("learner2"))


def test_a_workspace_that_cannot_be_made_still_leaves_the_learner_a_server(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path), "JUPYTERHUB_ROOT_DIR": "~/course"})
    (tmp_path / "course").touch()
    hub_server.enter_workspace()
    assert os.environ["JUPYTERHUB_ROOT_DIR"] == str(tmp_path)
    assert "could not be copied" in capsys.readouterr().err


def test_the_hubs_server_gets_the_courses_settings_after_the_administrators(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path), "JUPYTER_CONFIG_PATH": "theirs"})
    hub_server.enter_workspace()
    assert os.environ["JUPYTER_CONFIG_PATH"].split(os.pathsep) == ["theirs", str(lab.JUPYTER_CONFIG)]


# Added to the page's configuration: loopback only, a token in place of passwords, and users with no account.
FOR_THE_TEST = """
from jupyterhub.spawner import SimpleLocalProcessSpawner

class SteppingDown(SimpleLocalProcessSpawner):
    async def start(self):
        self.cmd = {prefixes!r}[self.user.name] + self.cmd
        return await super().start()

c.JupyterHub.spawner_class = SteppingDown
c.SteppingDown.home_dir_template = {homes!r}
c.Spawner.start_timeout = c.Spawner.http_timeout = {patience}
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.services = [{{"name": "test", "api_token": {token!r}}}]
c.JupyterHub.load_roles = [
    {{"name": "test", "services": ["test"], "scopes": ["admin:users", "admin:servers", "access:servers"]}}
]
"""


def install_hub(machine):
    """Make the page's `venv`, with JupyterHub in it. It borrows the other packages from this environment."""
    venv = machine / "opt" / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    borrowed = f"{machine / 'opt' / 'course'}\n{sysconfig.get_path('purelib')}\n"
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(borrowed, encoding="utf-8")
    for name in ("share/jupyter", "etc/jupyter"):
        shutil.copytree(Path(sys.prefix, name), venv / name)
    [pin] = re.findall(r"jupyterhub==[\d.]+", PAGE.read_text(encoding="utf-8"))
    subprocess.run([venv / "bin" / "python", "-m", "pip", "install", "--quiet", pin], check=True)
    subprocess.run(["npm", "install", "--silent", "--prefix", machine / "proxy", "configurable-http-proxy"], check=True)


def free_port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return free.getsockname()[1]


class Hub:
    def __init__(self):
        self.ports, self.token = [free_port() for _ in range(3)], secrets.token_hex()
        self.host, self.headers = f"127.0.0.1:{self.ports[0]}", {"Authorization": f"token {self.token}"}

    def open(self, path, method="GET"):
        request = Request(f"http://{self.host}{path}", b"{}" if method == "POST" else None, self.headers, method=method)
        return build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS)

    def call(self, path, method="GET"):
        with self.open(path, method) as response:
            return json.loads(response.read() or "null")

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if condition():
                    return
            time.sleep(0.5)
        pytest.fail("The hub stopped, or never became ready.")

    @contextmanager
    def running(self, machine):
        [shown] = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
        prefixes, homes = {name: as_user(name) for name in UIDS}, f"{machine}/home/{{username}}"
        added = FOR_THE_TEST.format(prefixes=prefixes, homes=homes, patience=PATIENCE_SECONDS, **vars(self))
        config = shown.replace("/opt/groundup", str(machine / "opt")) + added
        Path("jupyterhub_config.py").write_text(config, encoding="utf-8")
        path = f"{machine}/proxy/node_modules/.bin:{os.environ['PATH']}"
        command = [machine / "opt" / "venv" / "bin" / "jupyterhub"]
        with subprocess.Popen(command, env={"PATH": path, "HOME": os.getcwd()}) as self.process:
            try:
                self.wait_for(lambda: self.call("/hub/api/"))
                yield
            finally:
                started = psutil.Process(self.process.pid).children(recursive=True)
                self.process.terminate()
                for process in psutil.wait_procs([psutil.Process(self.process.pid), *started], timeout=60)[1]:
                    process.kill()

    def start_server(self, name):
        self.call(f"/hub/api/users/{name}/server", "POST")
        self.wait_for(lambda: self.call(f"/hub/api/users/{name}")["server"])

    def stop_server(self, name):
        self.call(f"/hub/api/users/{name}/server", "DELETE")
        self.wait_for(lambda: not self.call(f"/hub/api/users/{name}")["servers"])

    def run(self, name, code):
        """Return `found`, after running the code in a new kernel on the learner's server."""
        import websocket

        kernel = f"/user/{name}/api/kernels"
        kernel += "/" + self.call(kernel, "POST")["id"]
        code = f"import os\nos.chdir('notebooks')\n{code}\nprint(json.dumps(found))"
        header = {"msg_id": "1", "msg_type": "execute_request", "session": "test", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": {"code": code, "silent": False}}
        options = {"header": self.headers, "timeout": PATIENCE_SECONDS, "http_no_proxy": ["127.0.0.1"]}
        with closing(websocket.create_connection(f"ws://{self.host}{kernel}/channels", **options)) as channels:
            channels.send(json.dumps(message | {"channel": "shell"}))
            while (content := json.loads(channels.recv())["content"]).get("name") != "stdout":
                assert "ename" not in content, content
        return json.loads(content["text"])


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("npm"), reason="JupyterHub's proxy needs Node.js")
def test_a_real_hub_with_the_documented_configuration(machine):
    install_hub(machine)
    embedder = hub.fetch(model_files.EMBEDDING_MODEL).parents[1]
    shutil.copytree(embedder, machine / "opt" / "models" / embedder.name)
    embedding = f"""{WORK}
from groundup.workspace.unsaved import is_served
found["reset asks"] = is_served(pathlib.Path(".."))
found["vectors"] = len(recordings.own_cache("embeddings").to_dict())
found["size"] = len(groundup.embed("A text that was never recorded."))"""
    server = Hub()
    with read_only(machine / "opt"), server.running(machine):
        for name in UIDS:
            server.start_server(name)
            with server.open(f"/user/{name}/") as page:
                assert page.url.rstrip("?").endswith(f"/user/{name}/lab/tree/{FIRST_LESSON}")
            assert server.call(f"/user/{name}/api/contents/{FIRST_LESSON}")["writable"]
            listed = [file["name"] for file in server.call(f"/user/{name}/api/contents")["content"]]
            assert ".env.example" in listed and ".groundup" not in listed
            assert server.call(f"/user/{name}/api/contents/.env.example")["writable"]
            news = server.call(f"/user/{name}/lab/api/settings/@jupyterlab/apputils-extension:notification")
            assert news["schema"]["properties"]["fetchNews"]["default"] == "false"
        first, second = server.run("learner1", embedding), server.run("learner2", embedding)
        server.stop_server("learner1")
        server.start_server("learner1")
        again = server.run("learner1", WORK)
        assert_separate(machine, first, second)
    assert (again["solved"], again["edited"], again["model"]) == (["dot"], True, "local")
    assert [(found["vectors"], found["size"]) for found in (first, second)] == [(0, 384)] * 2
    assert first["reset asks"]
