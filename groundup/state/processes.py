"""Run a child process under limits, so that whatever it does costs only itself.

The doctor runs on a broken install, so psutil is imported only for a limit on memory.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, Literal, NamedTuple

LONGEST_PAUSE = 0.25  # seconds. A longer one was not the child's time: this process was busy, or the laptop asleep
# The worker finds its modules where this process does.
SERVE = "import sys; sys.path[:] = sys.argv[1:]; from groundup.state.processes import serve; serve()"

Cause = Literal["time", "memory", "output", "crash", "start"]


class Limits(NamedTuple):
    seconds: float
    memory_mb: int = 0  # with 0, there is no limit
    output_bytes: int = 0  # in each of the files that are watched


class Stopped(Exception):
    """The child is gone, and gave no result."""

    def __init__(self, cause: Cause, limits: Limits, status: int | None = None) -> None:
        self.cause, self.status = cause, status
        sentences = {
            "time": f"it ran for more than {limits.seconds:g} seconds",
            "memory": f"it used more than {limits.memory_mb} MB of memory",
            "output": f"it printed more than {limits.output_bytes:,} bytes",
            "crash": f"Python crashed, with status {status}",
            "start": "Python did not start",
        }
        super().__init__(sentences[cause])


class Child:
    """A process, and whatever it starts. The options are those of `subprocess.Popen`."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self.process: Any = subprocess.Popen(command, **options)
        self._family: set[Any] = set()

    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def watch(
        self,
        limits: Limits,
        is_done: Callable[[], bool],
        outputs: Sequence[Path] = (),
        pause: Callable[[], object] = partial(time.sleep, 0.005),  # noqa: B008
    ) -> None:
        """Wait until `is_done()`. Raise Stopped if the child breaks a limit first: then `close` it."""
        used = 0.0
        while True:
            done = is_done()
            if any(file.stat().st_size > limits.output_bytes for file in outputs):
                raise Stopped("output", limits)
            if done:
                return
            if used > limits.seconds:
                raise Stopped("time", limits)
            started = time.monotonic()
            if limits.memory_mb and self.megabytes() > limits.memory_mb:
                raise Stopped("memory", limits)
            pause()
            used += min(time.monotonic() - started, LONGEST_PAUSE)

    def megabytes(self) -> float:
        """Its children count too. On Windows, a .venv's python.exe is only a launcher."""
        import psutil

        with suppress(psutil.Error):
            living = [root := psutil.Process(self.process.pid), *root.children(recursive=True)]
            self._family.update(living[1:])
            return sum(member.memory_info().rss for member in living) / 2**20
        return 0

    def kill(self) -> None:
        for member in (*self._family, self.process):
            with suppress(Exception):  # it has gone already
                member.kill()

    def close(self) -> None:
        self.kill()
        self.process.wait()
        for pipe in filter(None, (self.process.stdin, self.process.stdout)):
            with suppress(OSError):
                pipe.close()


def run_limited(command: Sequence[str], limits: Limits, log: Path, **options: Any) -> tuple[int | None, str | None]:
    """Run a command, which prints to `log`, and end all that it started. Return its status, or its broken limit."""
    with log.open("wb") as output, closing(Child(command, stdout=output, stderr=output, **options)) as child:
        try:
            child.watch(limits, child.has_ended, [log])
        except Stopped as stopped:
            return None, str(stopped)
    return child.process.returncode, None


class Worker:
    """One child runs function after function. It starts when first needed, and again after one has broken it."""

    def __init__(self) -> None:
        self.child: Child | None = None

    def call(self, limits: Limits, function: Callable[..., Any], *arguments: object, **watching: Any) -> Any:
        """Return `function(*arguments)`, or raise Stopped. `watching` is for `Child.watch`."""
        child = self.child if self.child and not self.child.has_ended() else self._start()

        def exchange() -> Any:
            pickle.dump(pickle.dumps((function, arguments)), child.process.stdin)
            child.process.stdin.flush()
            return pickle.load(child.process.stdout)

        return self._wait_for(exchange, child, limits, "crash", **watching)

    def close(self) -> None:
        if self.child:
            self.child.close()
        self.child = None

    def _start(self) -> Child:
        self.close()
        # Not the current folder, where a learner's own json.py or random.py could stand in for the real one.
        command = [sys.executable, "-P", "-X", "utf8", "-c", SERVE, *filter(None, sys.path)]
        limits = Limits(seconds=120)
        try:
            child = Child(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            self.child, lines = child, child.process.stdout
            self._wait_for(lambda: next(line for line in lines if line.endswith(b"ready\n")), child, limits, "start")
        except (OSError, Stopped):
            raise Stopped("start", limits) from None
        return child

    def _wait_for(self, reading: Callable[[], Any], child: Child, limits: Limits, cause: Cause, **watching: Any) -> Any:
        """A thread does the reading, because Windows cannot poll a pipe."""
        with ThreadPoolExecutor(1) as thread:
            reply = thread.submit(reading)
            try:
                watching.setdefault("pause", partial(wait, [reply], 0.02))
                child.watch(limits, reply.done, **watching)
                if reply.exception():
                    with suppress(subprocess.TimeoutExpired):
                        child.process.wait(5)
                    raise Stopped(cause, limits, child.process.returncode)
            except BaseException:  # the Stop button too
                child.kill()
                wait([reply])
                self.close()
                raise
        return reply.result()


def serve() -> None:
    """The worker's side. Nothing that a function prints or reads goes through the pipes."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream, mode in enumerate((os.O_RDONLY, os.O_WRONLY)):
        os.dup2(os.open(os.devnull, mode), stream)
    waiting: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        """The pipe closes however the parent ends, so a kernel that is restarted leaves no stuck worker behind."""
        with suppress(Exception):
            while True:
                waiting.put(pickle.load(requests))
        os._exit(1)

    Thread(target=listen, daemon=True).start()
    replies.write(b"ready\n")
    while True:
        replies.flush()
        function, arguments = pickle.loads(waiting.get())
        replies.write(pickle.dumps(function(*arguments)))
