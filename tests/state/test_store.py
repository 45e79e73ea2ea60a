import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from groundup import GroundupError
from groundup.state.paths import home
from groundup.state.store import KeyValueStore


def test_values_and_bytes_survive():
    KeyValueStore("things").put_many({"a": {"é": [1, None]}, "b": b"\x00\xff", "c": "3000"})
    assert KeyValueStore("things").to_dict() == {"a": {"é": [1, None]}, "b": b"\x00\xff", "c": "3000"}


def test_deleting_takes_only_the_keys_named():
    KeyValueStore("things").put_many({"a": 1, "b": 2})
    KeyValueStore("things").delete(["a", "never stored"])
    assert KeyValueStore("things").to_dict() == {"b": 2}


def test_reading_creates_nothing():
    assert KeyValueStore("things").get("a", "default") == "default"
    assert not KeyValueStore("things").path.exists()


def test_writers_at_once_lose_nothing():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: KeyValueStore("things").put(str(number), number), range(64)))
    assert sorted(KeyValueStore("things").to_dict().values()) == list(range(64))


def test_format_1_opens():
    with closing(sqlite3.connect(home() / "things.sqlite")) as database:
        database.executescript(
            "CREATE TABLE entries (key TEXT PRIMARY KEY, value); PRAGMA user_version = 1;"
            """INSERT INTO entries VALUES ('text', '{"source": "pass"}'), ('bytes', x'00ff');"""
        )
    assert KeyValueStore("things").to_dict() == {"text": {"source": "pass"}, "bytes": b"\x00\xff"}


def test_a_newer_format_is_refused_and_left_alone():
    store = KeyValueStore("things")
    with closing(sqlite3.connect(store.path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = store.path.read_bytes()
    with pytest.raises(GroundupError, match="newer Groundup"):
        store.put("a", 1)
    assert store.path.read_bytes() == before


def test_a_damaged_file_is_named():
    KeyValueStore("things").path.write_text("not a database, and long enough to be read as one" * 9)
    with pytest.raises(GroundupError, match=r"things\.sqlite"):
        KeyValueStore("things").get("a")


@pytest.mark.parametrize("inside", ["my-course/notebooks", "my-course", "."])
def test_the_workspace_is_found_from_inside_and_from_beside_it(tmp_path, monkeypatch, inside):
    for folder in ("my-course/notebooks", "my-course/.groundup"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.delenv("GROUNDUP_HOME")
    monkeypatch.chdir(tmp_path / inside)
    assert home() == tmp_path / "my-course" / ".groundup"
