import subprocess
import sys
import threading
import time

import pytest

from groundup.checks import watchdog
from groundup.checks.watchdog import TookTooLong, time_limit

LOOPS = {
    "plain": "while True: pass",
    "on two lines": "while True:\n    pass",
    "comprehension": "import itertools\n[None for _ in itertools.count() if False]",
    "catches everything": "while True:\n    try:\n        while True: pass\n    except: pass",
    "keeps what it catches": "while True:\n    try:\n        while True: pass\n    except BaseException as e: kept = e",
    "twice over": (
        "def inner():\n    while True:\n        try:\n            while True: pass\n        except: continue\n"
        "while True:\n    try: inner()\n    except: pass"
    ),
    "in a library": "import itertools, heapq, random\nsum(map(random.randrange, itertools.repeat(5)))",
    "around a library": "import random\nwhile True:\n    try: random.sample(range(999), 999)\n    except: pass",
}


def run(source):
    exec(compile(source, "<a cell>", "exec"), {})


@pytest.mark.parametrize("name", LOOPS)
def test_an_endless_loop_is_stopped_with_no_thread(name, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
    before = sys.gettrace()
    with pytest.raises(TookTooLong), time_limit(0.1):
        run(LOOPS[name])
    assert sys.gettrace() is before


def test_sleep_is_not_processor_time_but_has_a_limit_too(monkeypatch):
    monkeypatch.setattr(watchdog, "process_time", lambda: 0.0)
    monkeypatch.setattr(watchdog, "WAITING", 10**6)
    with time_limit(0.01):
        run("import time\nfor _ in range(4): time.sleep(0.04)")
    monkeypatch.setattr(watchdog, "WAITING", 5)
    with pytest.raises(TookTooLong), time_limit(0.01):
        run("import time\nwhile True: time.sleep(0.04)")


def test_a_slow_import_is_not_counted(tmp_path, monkeypatch):
    program = "import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass\n"
    (tmp_path / "slow_to_import.py").write_text(program)
    monkeypatch.syspath_prepend(tmp_path)
    started = time.process_time()
    with time_limit(0.2):
        run("import slow_to_import\nimport time\ntime.sleep(0.06)\nx = 1")
    assert time.process_time() - started > 0.2


def test_an_outer_limit_goes_on_after_an_inner_one():
    inner = "from groundup.checks.watchdog import time_limit\nwith time_limit(9): pass\nwhile True: pass"
    with pytest.raises(TookTooLong), time_limit(0.1):
        run(inner)


def test_the_course_knows_its_own_files_behind_a_link(tmp_path):
    try:
        (tmp_path / "groundup").symlink_to(watchdog.COURSE, target_is_directory=True)
    except OSError:
        pytest.skip("this system does not allow links")
    program = "from groundup.checks import watchdog as w; print(w.__file__, w.is_learners(w.__file__))"
    printed = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True).stdout
    assert tmp_path.name in printed and printed.endswith(" False\n")
