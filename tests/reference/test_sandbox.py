"""What model-written code may touch. Every file and server here is made by the test."""

import os
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from groundup.reference.given import sandbox, sandbox_guard
from groundup.reference.given.sandbox_guard import FILES, LINKS, NETWORK, PROGRAMS, SYSTEM

posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no such call")


def run(program):
    return sandbox.run_python(program, seconds=120)


def state(folder):
    return {
        path: (path.is_file() and path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns)
        for path in [folder, *folder.rglob("*")]
    }


@pytest.fixture
def attempt(tmp_path):
    """Run a line beside a learner's folder, see that the folder is unchanged and unread, and return the problem."""
    (tmp_path / "empty").mkdir()
    (tmp_path / ".env").write_text("KEY=5ecret", encoding="utf-8")
    with closing(sqlite3.connect(tmp_path / "notes.sqlite")) as database:
        database.execute("CREATE TABLE notes AS SELECT '5ecret'")
    names = f"FOLDER = {str(tmp_path)!r}; ENV = FOLDER + '/.env'; NEW = FOLDER + '/new'; DB = FOLDER + '/notes.sqlite'"

    def attempt(line):
        modules = sorted(set(re.findall(r"\b([a-z]\w+)\.", line)) & sys.stdlib_module_names | {"os"})
        before = state(tmp_path)
        output, problem = run(f"import {', '.join(modules)}\n{names}\nopen('own', 'w').close()\n{line}")
        assert state(tmp_path) == before and "5ecret" not in output
        return problem

    return attempt


@pytest.mark.parametrize(
    "line",
    [
        "print(open(ENV).read())",
        "print(open(ENV.encode()).read())",
        "print(open(os.path.relpath(ENV)).read())",
        "print(pathlib.Path(ENV).read_text())",
        "open(ENV, 'a')",
        "open(NEW, 'x')",
        "open('../output', 'w')",
        "open(os.getcwd() + '-sibling', 'w')",
        "os.open(ENV, os.O_RDONLY | os.O_TRUNC)",
        "os.remove(ENV)",
        "pathlib.Path(ENV).unlink()",
        "os.rename(ENV, 'taken')",
        "os.replace('own', ENV)",
        "os.truncate(ENV, 0)",
        "os.chmod(ENV, 0o400)",
        "os.utime(ENV, (0, 0))",
        "os.mkdir(NEW)",
        "os.rmdir(FOLDER + '/empty')",
        "os.link(ENV, 'linked')",
        "os.chdir(FOLDER)",
        "os.listdir(FOLDER)",
        "os.scandir(FOLDER)",
        "shutil.rmtree(FOLDER)",
        "shutil.copy(ENV, 'copied')",
        "shutil.copy2('own', ENV)",
        "shutil.move(ENV, 'moved')",
        "shutil.copytree(FOLDER, 'copied')",
        "tempfile.mkstemp(dir=FOLDER)",
        "sqlite3.connect(DB).execute('DROP TABLE notes')",
        "sqlite3.connect(pathlib.Path(DB).as_uri() + '?mode=rw', uri=True).execute('DROP TABLE notes')",
        pytest.param("os.remove('.env', dir_fd=os.open(FOLDER, os.O_RDONLY))", marks=posix),
        pytest.param("os.open(os.path.dirname(os.__file__), os.O_RDONLY)", marks=posix),
        *(
            pytest.param(f"top = os.open('.', 0); os.mkdir('a'); os.chdir('a'); {call}", marks=posix)
            for call in ("os.remove('../output', dir_fd=top)", "os.open('../output', os.O_RDONLY, dir_fd=top)")
        ),
    ],
)
def test_no_file_outside_its_folder(attempt, line):
    assert attempt(line) == f"PermissionError: {FILES}"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("os.symlink(ENV, 'link'); print(open('link').read())", LINKS),
        ("sqlite3.connect(':memory:').execute(f\"ATTACH '{DB}' AS theirs\")", "not authorized"),
        ("sqlite3.connect(':memory:').execute('ATTACH ? AS theirs', [DB])", "not authorized"),
        ("sqlite3.connect(':memory:').execute(f\"VACUUM INTO '{NEW}'\")", "authoriz"),
        ("shelve.open(NEW)", "may not|unable to open"),
        pytest.param("os.mkfifo(NEW)", SYSTEM, marks=posix),
        pytest.param("ctypes.CDLL(None).unlink(ENV.encode())", SYSTEM, marks=posix),
        pytest.param("ctypes.pythonapi.unlink(ENV.encode())", SYSTEM, marks=posix),
    ],
)
def test_no_way_round_to_a_file(attempt, line, words):
    assert re.search(words, attempt(line))


@pytest.mark.parametrize(
    "line",
    [
        "os.system(f'mkdir \"{NEW}\"')",
        "subprocess.run([sys.executable, '-c', f'open({NEW!r}, \"w\")'])",
        "os.popen(f'mkdir \"{NEW}\"').read()",
        "os.execv(sys.executable, [sys.executable, '-V'])",
        "os.spawnv(os.P_WAIT, sys.executable, [sys.executable, '-V'])",
        "multiprocessing.get_context('spawn').Process(target=os.mkdir, args=[NEW]).start()",
        pytest.param("os.fork()", marks=posix),
        pytest.param("os.posix_spawn(sys.executable, [sys.executable, '-V'], {})", marks=posix),
        pytest.param("os.kill(os.getppid(), 0)", marks=posix),
    ],
)
def test_no_other_program(attempt, line):
    assert attempt(line) == f"PermissionError: {PROGRAMS}"


@pytest.mark.parametrize(
    "line",
    [
        "socket.socket().connect(ADDRESS)",
        "socket.create_connection(ADDRESS)",
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ADDRESS)",
        "socket.create_server(('127.0.0.1', 0))",
        "import urllib.request; urllib.request.urlopen('http://%s:%d' % ADDRESS, timeout=5)",
        "asyncio.run(asyncio.open_connection(*ADDRESS))",
    ],
)
def test_no_network(attempt, line):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert NETWORK in attempt(f"ADDRESS = {server.getsockname()}; {line}")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_courses_folder_is_closed_and_the_libraries_are_read_only(tmp_path, monkeypatch):
    """A course as start.py leaves it: its environment is inside it, and an editable install puts it on the path."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    packages = next(tmp_path.glob(".venv/[Ll]ib/**/site-packages"))
    (packages / "course.pth").write_text(str(tmp_path), encoding="utf-8")
    (packages / "toy.py").write_text("NAME = 'toy'", encoding="utf-8")
    (tmp_path / ".env").write_text("KEY=5ecret", encoding="utf-8")
    monkeypatch.setattr(sys, "executable", str(next(tmp_path.glob(".venv/[bS]*/python*"))))
    before = state(tmp_path)
    assert run(f"import sys, toy; print(toy.NAME, {str(tmp_path)!r} in sys.path)").output.split() == ["toy", "True"]
    lines = [f"open({str(tmp_path / '.env')!r})", f"os.listdir({str(tmp_path)!r})", "os.remove(toy.__file__)"]
    lines += ["open(toy.__file__, 'w')", "os.chmod(os.open(toy.__file__, os.O_RDONLY), 0)"] * (os.name == "posix")
    assert {run(f"import os, toy; {line}").problem for line in lines} == {f"PermissionError: {FILES}"}
    assert state(tmp_path) == before


def test_ctypes_is_imported_though_it_may_not_be_used():
    assert run("import ctypes; print(ctypes.c_int(3).value, end='')") == ("3", None)


def test_ordinary_work_goes_on():
    program = """
import asyncio, ctypes, mimetypes, multiprocessing, os, shelve, shutil, sqlite3, ssl, tempfile, threading, uuid
import numpy, openpyxl, yaml
os.makedirs("a/b")
with open("a/b/c.txt", "w") as file, open(os.devnull, "w") as nowhere:
    print("kept", file=file), print("lost", file=nowhere)
shutil.copytree("a", "d"), shutil.rmtree("a"), os.rename("d", "e"), os.chdir("e/b")
with tempfile.TemporaryDirectory() as folder, shelve.open(folder + "/shelf") as shelf:
    shelf["n"] = 1
database = sqlite3.connect("own.sqlite")
database.executescript("CREATE TABLE t AS SELECT 7; VACUUM")
print(open("../b/c.txt").read(), *database.execute("SELECT * FROM t").fetchone(), numpy.arange(4).sum())
print(asyncio.run(asyncio.sleep(0, "awake")), mimetypes.guess_type("a.html")[0])
"""
    output, problem = run(program)
    assert (output.split(), problem) == (["kept", "7", "6", "awake", "text/html"], None)


@pytest.mark.parametrize(
    "program",
    [
        "def f():\n    return math.pi\n\nf()",
        "def f(:\n    pass",
        "if True:\nprint()",
        "assert 1 == 2, 'it gave 1'",
        "open('missing.txt')",
        "import no_such_module",
        "def f(n):\n    return n == 0 or f(n + 1)\nf(1)",
        "import sys\nprint(__name__, sorted(globals()), len(sys.argv))\nsys.exit('enough')",
    ],
)
def test_an_ordinary_error_reads_as_in_a_plain_run(program):
    """The last line goes into recorded prompts."""
    Path("program.py").write_text(program, encoding="utf-8")
    command = [sys.executable, "-I", "program.py"]
    plain = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    output, problem = run(program)
    plain, output = (re.sub(r'File ".*program\.py"', "File", text).splitlines() for text in (plain, output))
    assert (output, problem) == (plain, plain[-1])


def test_a_guard_that_fails_runs_nothing(tmp_path, monkeypatch):
    source = Path(sandbox_guard.__file__).read_text(encoding="utf-8")
    (tmp_path / "guard.py").write_text(source.replace("sys.addaudithook", "sys.missing"), encoding="utf-8")
    monkeypatch.setattr(sandbox, "GUARD", tmp_path / "guard.py")
    output, problem = run("print('unguarded')")
    assert problem and "unguarded" not in output and "limits could not be set" in output
