"""`groundup grade`, on the exercise notebooks as learners might hand them in."""

import csv
import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from answers import HEADER
from test_whole_course import NOTEBOOKS, own_answer

from groundup.authoring.markers import source_of, stub_of
from groundup.checks.catalog import by_lesson
from groundup.classroom.grading import running
from groundup.classroom.grading.names import Learner, learners_of
from groundup.cli import main
from groundup.state.extras import require_extra
from groundup.workspace.outline import lessons

RIGHT = "def make_message(role, text):\n    return {'role': role, 'content': text.strip()}"
WRONG = RIGHT.replace(".strip()", "")
CHECK = "check(make_message)"
CELLS = json.loads((NOTEBOOKS / "00_start_here.ipynb").read_bytes())["cells"]
STUB = next(number for number, cell in enumerate(CELLS, start=1) if "def make_message" in "".join(cell["source"]))


def hand_in(path, number="00", encoding="utf-8", **answers):
    """Each answer replaces its exercise's stub. A list of them is several cells."""
    notebook = json.loads(next(NOTEBOOKS.glob(f"{number}_*.ipynb")).read_bytes())
    cells = []
    for cell in notebook["cells"]:
        stub = re.match(r"(?s)(?:def|class) (\w+).*raise NotImplementedError", "".join(cell["source"]))
        answer = answers.get(stub[1]) if stub else None
        sources = [cell["source"]] if answer is None else [answer] if isinstance(answer, str) else answer
        cells += [cell | {"source": source} for source in sources]
    Path("in", path).parent.mkdir(parents=True, exist_ok=True)
    Path("in", path).write_text(json.dumps(notebook | {"cells": cells}, ensure_ascii=False), encoding=encoding)


def write(path, *cells):
    """A cell is its code, or a dict of its fields."""
    cells = [{"cell_type": "code"} | (cell if isinstance(cell, dict) else {"source": cell}) for cell in cells]
    Path("in", path).parent.mkdir(parents=True, exist_ok=True)
    Path("in", path).write_text(json.dumps({"cells": cells}), encoding="utf-8")


def marks(folder="in"):
    assert main(["grade", folder]) == 0
    with open("grades.csv", encoding="utf-8-sig", newline="") as file:
        return {name: row for name, _id, _section, *row in csv.reader(file)}


@pytest.mark.parametrize("numbers", [["03", "13", "21"], pytest.param(list(by_lesson()), marks=pytest.mark.full)])
def test_right_answers_get_full_marks(numbers):
    for extra in ("frameworks", "mcp", "scale"):
        require_extra(extra)
    for number in numbers:
        hand_in(f"Ada/{number}.ipynb", number, **{each.name: own_answer(each.name) for each in by_lesson()[number]})
    full = [len(set(lesson.exercises) - lesson.optional) for lesson in lessons() if lesson.number in numbers]
    assert marks()["Ada"] == [*map(str, full), str(sum(full)), ""]


def test_an_older_notebooks_retired_exercises_stand_for_the_new_ones_and_its_given_code_earns_nothing():
    def older(answer):
        names = "search_docs", "rag_agent", "evaluate_system", "wilson_interval"
        return [
            HEADER,
            *(cell for name in names for cell in (answer(name), f"check({name})")),
            source_of("failure_cause"),
        ]

    write("Ada/08.ipynb", *older(own_answer))
    write("Ben/08.ipynb", *older(stub_of))
    found = marks()
    assert (found["Student"][0], found["Ada"][0], found["Ben"][0]) == ("Lesson 08 (of 3)", "3", "0")
    assert "earlier version" in found["Ada"][-1]


def test_only_a_learners_own_passing_code_counts(capsys):
    helper = ["KEYS = []", "KEYS.append('role')\n%time 1\nask?", "def tidy(text): return text.strip()"]
    uses_it = "def make_message(role, text): return {KEYS[0]: role, 'content': tidy(text)}"
    hand_in("helpers_00_start_here.ipynb", make_message=[*helper, "def broken(:", "while True: pass", uses_it])
    hand_in("untouched.ipynb")
    hand_in("skipped.ipynb", make_message='make_message = solution("make_message")')
    hand_in("solved later.ipynb", make_message=[RIGHT, 'make_message = solution("make_message")'])
    hand_in("wrong.ipynb", make_message=WRONG)
    found = marks()
    assert found.pop("Student") == ["Lesson 00 (of 1)", "Total (of 1)", "Notes"]
    assert {name: row[0] for name, row in found.items()} == {
        "helpers": "1",
        "skipped": "0",
        "solved later": "1",
        "untouched": "0",
        "wrong": "0",
    }
    assert {name: row[2].partition(": ")[2] for name, row in found.items() if row[2]} == {
        "skipped": f"make_message in cell {STUB} is the course's own answer.",
        "untouched": "not started: make_message.",
        "wrong": f"make_message in cell {STUB} fails case 3 of 3.",
    }
    assert "runs your learners' code" in capsys.readouterr().err


def test_a_damaged_or_endless_notebook_is_named_and_the_others_are_marked(capsys):
    hand_in("good.ipynb", encoding="utf-16", make_message=RIGHT)
    hand_in("loop.ipynb", make_message="def make_message(role, text):\n    while True: pass")
    hand_in("exit.ipynb", make_message="import os\ndef make_message(role, text): os._exit(0)")
    Path("in/cut.ipynb").write_bytes(Path("in/loop.ipynb").read_bytes()[:500])
    shutil.copy(NOTEBOOKS.parent / "solutions/00_start_here.ipynb", "in/copied.ipynb")
    hand_in("lib.ipynb", make_message="import not_installed\ndef make_message(role, text): return not_installed.f()")
    Path("in/packed.zip").touch()
    found, said = marks(), capsys.readouterr().out
    assert found["good"] == ["1", "1", ""]
    causes = {"loop": "never ends", "exit": "ended the process", "cut": "damaged", "copied": "solution notebooks"}
    causes |= {"lib": "not_installed", "packed.zip": "unpack"}
    for name, cause in causes.items():
        assert cause in found[name][2] and found[name][2] in said
        assert found[name][0] == ("" if name in ("cut", "copied", "packed.zip") else "0")


def test_a_process_that_no_check_can_interrupt_is_stopped(monkeypatch):
    monkeypatch.setattr(running, "SECONDS", 3)
    hand_in("asleep.ipynb", make_message="import time\ndef make_message(role, text): time.sleep(999)")
    assert "more than 3 seconds" in marks()["asleep"][2]


def test_no_key_is_passed_on(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    hand_in(
        "a.ipynb",
        make_message="import os\n" + RIGHT.replace("return", "assert 'sk-secret' not in str(os.environ); return"),
    )
    assert marks()["a"][0] == "1"


def test_names_stay_text_and_nobody_gets_anothers_mark():
    hand_in("=1+1.ipynb")
    hand_in("Zoë, M/my-course/notebooks/00_start_here.ipynb", make_message=RIGHT)
    shutil.copytree(NOTEBOOKS.parent / "solutions", "in/Zoë, M/my-course/solutions")
    for name in ("glossary.ipynb", "04_chunking.ipynb"):
        shutil.copy(NOTEBOOKS / name, "in/Zoë, M/my-course/notebooks")
    hand_in("week 1/kim.ipynb", make_message=RIGHT)
    hand_in("week 1/sam.ipynb")
    found = marks()
    assert found["Zoë, M"] == ["1", "1", ""]
    assert list(found) == ["Student", "'=1+1", "week 1/kim", "week 1/sam", "Zoë, M"]
    assert [found[f"week 1/{name}"][0] for name in ("kim", "sam")] == ["1", "0"]


def test_two_notebooks_of_one_lesson_get_a_row_each():
    hand_in("Ada/00_start_here.ipynb")
    hand_in("Ada/00_start_here (1).ipynb", make_message=RIGHT)
    assert [(row[0], "its own row" in row[2]) for row in list(marks().values())[1:]] == [("1", True), ("0", True)]


@pytest.mark.parametrize(
    "names",
    [
        {"submissions/Ada_04_chunking": "Ada", "submissions/04_chunking - Bob": "Bob", "submissions/Cy_04": "Cy"},
        {"Ada/lesson 4/04_chunking": "Ada", "Bo/groundup/my-course/notebooks/04_chunking-Copy1": "Bo"},
        {"a/Ada/04_chunking": "a/Ada", "a/Bo/04_chunking": "a/Bo", "b/Ada/homework": "b/Ada"},
        {"Ada/04_chunking": "Ada"},
        {"1004": "1004", "Team 4": "Team 4", "Team-1": "Team-1", "Ada lesson 4": "Ada"},
        {"Ada L_12_assignsubmission_file/x": "Ada L 12", "Bo_13_assignsubmission_file_04": "Bo 13"},
        {"groundup-bea/04_chunking": "groundup-bea", "groundup-cal/my-course/notebooks/04_chunking": "groundup-cal"},
        {"Ada/groundup-main/notebooks/04_chunking": "Ada", "Bo/solutions/04_chunking": "Bo"},
        {"Ada_L_04_chunking": "Ada_L", "ada l 04": "Ada_L", "Zoë/04": "Zoë", "Zoe\u0308_04": "Zoë"},
        {"Sam_1_assignsubmission_file/x": "Sam 1", "Sam_2_assignsubmission_file/x": "Sam 2"},
        {f"HW_1_{user}_attempt_2027-03-01-09-00-00_x": f"{user} {user}" for user in ("ada_l", "bo_l", "s1234")},
        {"lada_501_9001_04_chunking": "lada 501", "lada_LATE_501_9002_x-1": "lada 501"},
    ],
)
def test_whose_file_it_is(names):
    found = learners_of({Path(f"{path}.ipynb"): "04" for path in names}, ["04_chunking"])
    assert [" ".join(learner).strip() for learner in found.values()] == list(names.values())


def test_a_learner_has_one_row_across_downloads():
    Path(receipt := "HW_1_ada_l_attempt_2027-03-01-09-00-00.txt").write_text("Name: Ada L (ada_l)\n", encoding="utf-8")
    files = {
        Learner("Ada L", "ada_l"): [
            "HW_1_ada_l_attempt_2027-03-01-09-00-00_a",
            "HW_2_ada_l_poging_2027-03-08-09-00-00_b",
        ],
        Learner("bo", "bo"): ["HW_1_bo_attempt_2027-03-01-09-00-00_a", "HW_2_bo_attempt_2027-03-08-09-00-00_b"],
        Learner("Cy"): ["week 1/Cy_11_assignsubmission_file/a", "week 2/Cy_58_assignsubmission_file/b"],
        Learner("leedi", "7"): ["week 1/ngdi_7_9001_a", "week 2/leedi_7_9502_b"],
    }
    paths = {Path(f"{name}.ipynb"): number for names in files.values() for name, number in zip(names, ["02", "04"])}
    found = learners_of(paths, ["04_chunking"], receipts=[Path(receipt)])
    assert list(found.values()) == [learner for learner in files for _ in range(2)]


def test_canvas_can_import_the_marks():
    write("lada_501_9001_work.ipynb", RIGHT)
    write("lada_LATE_501_9002_work-1.ipynb", WRONG)
    marks()
    heading, row = Path("grades.csv").read_text(encoding="utf-8-sig").splitlines()
    assert heading.startswith("Student,ID,Section,Lesson 00 (of 1),")
    assert row.startswith('"lada","501","",1,1,') and "the best counts" in row


def test_no_learner_is_lost(capsys):
    write("Ada/solutions/00_start_here.ipynb", RIGHT + "  # mine", "check(make_message, save=False)")
    for name in ("Ada/data/words.txt", "Bo/work.pdf", "Bo/figures/a.png", "Cy_00_start_here.html", "notes.txt"):
        write(name)
    write("di_7_9001_work.docx")
    Path("in/Ed").mkdir()
    for folder in ("notebooks", "solutions"):
        shutil.copytree(NOTEBOOKS.parent / folder, f"in/Flo/{folder}")
    write("Flo/start.py")
    write("Flo/tests/exam/other_agent.py")
    found = marks()
    assert list(found) == ["Student", "Ada", "Bo", "Cy", "di", "Ed", "Flo"]
    assert found["Ada"] == ["1", "1", ""] and "notes.txt: it is no notebook" in capsys.readouterr().out
    for name, cause in {"Cy": "no notebook", "di": "no notebook", "Ed": "empty", "Flo": "no work to mark"}.items():
        assert found[name][0] == "" and cause in found[name][2]


def test_one_learners_own_folder_is_one_row():
    write("Ada/my-course/notebooks/00_start_here.ipynb", RIGHT)
    write("Ada/my-course/notebooks/glossary.ipynb")
    write("Ada/my-course/data/words.txt")
    assert list(marks("in/Ada/my-course").items())[1:] == [("Ada", ["1", "1", ""])]


def test_what_a_kernel_runs_is_marked():
    """Each exercise is written in another way that only a notebook allows."""
    shown = "def idf(containing, total):\n    display(total)\n    return log((total + 1) / (containing + HALF[0]))"
    write(
        "Ada/02.ipynb",
        "!exit 1",
        f"%%prun -q\n{own_answer('tokenize')}",
        f"import asyncio\nawait asyncio.sleep(0)\n{own_answer('find_relevant_docs')}",
        "def find_relevant_docs(question, docs): raise NotImplementedError",
        "%%writefile logs.py\nfrom math import log",
        "%run logs.py",
        "HALF = []\ndef fill(): HALF.append(0.5)\nfill()",
        shown,
        {
            "source": "def hit_rate(ranks, k): return tools.share(sum((r or 1e9) <= k for r in ranks), len(ranks))",
            "execution_count": 9,
        },
        {"source": "def hit_rate(ranks, k): return 0", "execution_count": 8},
        "%time import tools",
        "def saturate(count: Late, length): return count * 2.5 / (count + 1.5 * (0.25 + 0.75 * length))",
        f"%%capture\n{own_answer('bm25_search')}",
        "from groundup.reference import Hit, best_first, full_text, is_word_character, standard_form, terms",
        "Late = int",
    )
    Path("in/Ada/tools.py").write_text("def share(part, whole): return part / (whole or 1)", encoding="utf-8")
    assert marks()["Ada"] == ["5", "5", ""]
    assert sorted(path.name for path in Path("in/Ada").iterdir()) == ["02.ipynb", "tools.py"]


def test_each_lost_mark_has_its_reason():
    write(
        "Ada.ipynb",
        {"cell_type": "markdown", "source": own_answer("tokenize")},
        "def find_relevant_docs(question, docs)\n    return []",
        "def my_idf(containing, total): return 0\nidf = my_idf",
        "LIMIT = int('ten')",
        "def hit_rate(ranks, k): return LIMIT",
    )
    assert marks()["Ada"][2].removeprefix("Ada.ipynb: ").split("; ") == [
        "tokenize is in cell 1, which is not a code cell",
        "find_relevant_docs is in cell 2, which does not define it when it is run",
        "idf in cell 3 is only another name for my_idf, which check does not accept",
        "hit_rate in cell 5 fails case 1 of 5 with NameError: name 'LIMIT' is not defined",
        "cell 4 stops with ValueError: invalid literal for int() with base 10: 'ten'",
        "cell 2 has a syntax error (expected ':')",
        "not in the notebook: bm25_search.",
    ]


def test_a_notebook_may_hold_several_lessons():
    idf, helper = own_answer("idf"), "def normalize(text): return text"
    write("Ada/both.ipynb", idf, own_answer("hit_rate"), helper, RIGHT, CHECK)
    write("Bo/00_start_here.ipynb", WRONG)
    write("Bo/02_keyword_search.ipynb", RIGHT, CHECK, idf, "check(idf)", "def hit_rate(ranks, k): return 0")
    assert {name: row[:3] for name, row in marks().items()} == {
        "Student": ["Lesson 00 (of 1)", "Lesson 02 (of 5)", "Total (of 6)"],
        "Ada": ["1", "2", "3"],
        "Bo": ["1", "1", "2"],
    }


def test_calling_the_reference_earns_nothing_however_it_is_spelt():
    write(
        "Ada.ipynb",
        "import functools, groundup\nfrom groundup import mine, reference, solution",
        "from groundup.reference import tokenize as words\ndef tokenize(text): return words(text)",
        "def find_relevant_docs(question, docs): return mine('find_relevant_docs')(question, docs)",
        "ours = functools.cache(solution('idf'))\ndef helper(*both): return ours(*both)",
        "def idf(containing, total): return helper(containing, total)",
        "def bm25_search(*a, **k): return getattr(groundup.reference, 'bm25' + '_search')(*a, **k)",
        "hit_rate = functools.cache(reference.hit_rate)",
    )
    write("Bo.ipynb", "from groundup import reference", "class LessonStore(reference.LessonStore): pass")
    lent = "def __init__(self, *a, **k): self.ours = reference.LessonStore(*a, **k)"
    lent += "\n    def __getattr__(self, name): return getattr(self.ours, name)"
    write("Bea.ipynb", "from groundup import reference", f"class LessonStore:\n    {lent}")
    write("Cy.ipynb", "from groundup import reference", "def until_stop(*a, **k): return reference.until_stop(*a, **k)")
    honest = own_answer("chunk_by_sentence")
    write("Di.ipynb", "from groundup.reference import count_words, split_sentences", honest, own_answer("chunk_corpus"))
    del (found := marks())["Student"]
    assert {name: (row[-2], row[-1].count("the course's own answer")) for name, row in found.items()} == {
        "Ada": ("0", 5),
        "Bea": ("0", 1),
        "Bo": ("0", 1),
        "Cy": ("0", 1),
        "Di": ("2", 0),
    }


def test_the_learners_code_ends_when_grade_is_killed(tmp_path):
    started = tmp_path / "started"
    stuck = "return 9**9 ** len(role * 9)"  # no other thread can run meanwhile
    write("Ada.ipynb", f"def make_message(role, text): open({str(started)!r}, 'w').close(); {stuck}")
    with psutil.Popen([sys.executable, "-m", "groundup", "grade", "in"], stderr=subprocess.DEVNULL) as grade:
        while not started.exists():
            assert grade.poll() is None
            time.sleep(0.05)
        family = grade.children(recursive=True)
        grade.kill()
    for _ in range(600):
        if not (alive := [each for each in family if is_alive(each)]):
            break
        time.sleep(0.05)
    for each in alive:
        each.kill()
    assert family and not alive


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["typo"], "no folder"), (["."], "no notebook"), ([".", "--output", "kept.csv"], "left alone")],
)
def test_mistakes_are_named(arguments, cause, capsys):
    Path("kept.csv").write_text("mine", encoding="utf-8")
    assert main(["grade", *arguments]) == 1
    assert cause in (said := capsys.readouterr().err) and str(Path.cwd()) in said
    assert [path.read_text(encoding="utf-8") for path in Path().iterdir()] == ["mine"]
