"""Learners in real kernels, with the exercise notebooks, no model, and answers of their own."""

import os
import re
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from answers import ATTEMPTS, HEADER
from jupyter_client.manager import start_new_kernel

from groundup.authoring.markers import source_of
from groundup.checks.catalog import by_lesson
from groundup.checks.saved import SOLVED
from groundup.models.hub import fetch
from groundup.models.hub.model_files import EMBEDDING_MODEL
from groundup.state.extras import require_extra

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@contextmanager
def kernel(**settings):
    """Yield a function that runs a cell and returns whether it succeeded, and its text. `replies` answer questions."""
    manager, client = start_new_kernel(env=os.environ | settings, extra_arguments=["--log-level=ERROR"])

    def run(cell, *replies):
        text, replies = [], list(replies)

        def shown(message):
            content = message["content"]
            if message["msg_type"] == "clear_output":
                text.append("(cleared)")
            text.extend([content.get("text", ""), *content.get("traceback", [])])
            text.extend(content.get("data", {}).get(kind, "") for kind in ("text/plain", "text/markdown"))

        def asked(message):
            text.append(message["content"]["prompt"])
            client.input(replies.pop(0) if replies else "(unexpected)")

        reply = client.execute_interactive(cell, output_hook=shown, stdin_hook=asked, allow_stdin=True, timeout=600)
        assert not replies, "".join(text)
        return reply["content"]["status"] == "ok", "".join(text)

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def cells_of(number, answers):
    """Return a lesson's code cells, with each stub replaced by its answer."""
    notebook = nbformat.read(next(NOTEBOOKS.glob(f"{number}_*.ipynb")), as_version=4)
    cells = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    stubs = [re.match(r"(?s)(?:def|class) (\w+).*raise NotImplementedError", cell) for cell in cells]
    return [answers(stub[1]) if stub else cell for cell, stub in zip(cells, stubs, strict=True)]


def own_answer(name):
    """The answer from `attempts`, with what it needs that its lesson does not bring in."""
    answer = ATTEMPTS[name][0]
    earlier = [each for each in ("make_message", "grounded_prompt") if each != name and f"{each}(" in answer]
    fetches = "".join(f'{each} = mine("{each}")\n' for each in earlier)
    imports = "import math, re\nimport numpy as np\nfrom collections import Counter\nfrom groundup import mine\n"
    return imports + fetches + answer


@pytest.mark.parametrize("last", ["07", pytest.param("99", marks=pytest.mark.full)], ids=["the start", "all"])
def test_one_learner_works_through_the_course(last):
    taken = {number: group for number, group in by_lesson().items() if number <= last}
    fetch(EMBEDDING_MODEL)
    for extra in ("frameworks", "mcp", "scale"):
        require_extra(extra)
    texts = {}
    for number in taken:
        texts[number] = ""
        with kernel(GROUNDUP_REPLAY="only") as run:
            for cell in cells_of(number, own_answer):
                succeeded, text = run(cell)
                assert succeeded, f"Lesson {number}:\n{cell}\n{text}"
                assert not re.search(
                    "(request has|that have) no recording|not saved|: the reference|The reference&#58;", text
                ), f"Lesson {number}:\n{cell}\n{text}"
                texts[number] += text
    saved = {name for name, record in SOLVED.to_dict().items() if record["source"]}
    assert saved == {exercise.name for group in taken.values() for exercise in group}
    assert [number for number, text in texts.items() if "Your version&#58;" not in text] == [
        number for number in ("02",) if number <= last
    ]
    # Each agent has parts that a later lesson teaches.
    for number, others in [("12", "select_response, sources_of, gate_answer"), ("15", "none")]:
        if number not in taken:
            continue
        credits = re.search(r"(?s)Yours: (.*)\nThe reference's: ([^\n]*)", texts[number])
        assert {"bm25_search", "retrieve", "verify_run", "run_reflexion_loop"} <= set(re.findall(r"\w+", credits[1]))
        assert credits[2] == others


def wordier(name):
    """Two answers that pass, and send requests that were never recorded."""
    changes = {
        "build_prompt": ("    return ", '    return "Notes:\\n" + '),
        "grounded_rag": ("rule))", "rule), max_tokens=80)"),
    }
    return source_of(name).replace(*changes.get(name, ("", "")))


@pytest.fixture
def no_chat_model(tmp_path):
    with kernel(HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1") as run:
        yield run


def run_until(run, cells, words):
    """Run the cells before the first that holds these words, and return that one."""
    for cell in cells:
        if words in cell:
            return cell
        assert run(cell)[0], cell
    raise AssertionError(f"No cell holds {words}")


def test_a_miss_names_the_function_and_goes_on_with_the_reference(no_chat_model):
    run = no_chat_model
    cell = run_until(run, cells_of("01", wordier), "ask(build_prompt")
    succeeded, text = run(cell, "y")
    before, after = text.split("(cleared)")
    assert "Your build_prompt passes, but differs" in before
    assert "yours     'Notes:" in before
    assert succeeded
    assert "24 days" in after
    assert "Error" not in text
    assert run('build_prompt("Why?", [])')[1] == repr("Notes:\nQuestion: Why?")
    assert run(f"from groundup import use_reference; use_reference()\n{cell}")[0]

    succeeded, text = run('ask("A question of my own?")', "n")
    assert not succeeded
    assert "build_prompt" not in text
    assert "that is fine" in text
    succeeded, text = run(cell, "n")  # the download is not offered again
    assert "use_reference()" in text
    assert "Download it" not in text
    assert run("import sys; 'torch' in sys.modules")[1] == "False"


def test_a_saved_function_that_differs_is_named_in_a_later_lesson(no_chat_model):
    run = no_chat_model
    SOLVED.put("grounded_rag", {"source": HEADER + wordier("grounded_rag")})
    run("from acme_datasets import *\nfrom groundup import mine\nfrom groundup.reference import *")
    run("items = [{'question': 'How long does the probation period last?', 'expected': '90'}]")
    run("system = {'rag': mine('grounded_rag')}\nindex = index_documents(chunk_corpus(HANDBOOK, chunk_by_sentence))")
    succeeded, text = run("print(evaluate_system(lambda q: system['rag'](q, index), items)[0].error)", "y")
    assert "Your grounded_rag passes, but differs" in text
    assert "max_tokens=80" in text
    assert succeeded
    assert "None\n" in text.split("(cleared)")[1]  # no error, though evaluate_system catches every Exception

    fetched_inside = "def go():\n    rag = mine('grounded_rag')\n    return rag(items[0]['question'], index)\ngo()"
    succeeded, text = run(fetched_inside, "y")
    assert "Your grounded_rag passes, but differs" in text
    assert succeeded


def test_a_skip_lasts_through_run_all_and_gives_way_to_a_pass(no_chat_model):
    run = no_chat_model
    run("from groundup import check, solution")
    wrong = "def make_message(role, text): return {'role': role, 'content': text}"
    skip, whose = 'make_message = solution("make_message")', "print(make_message.__module__)"
    assert not run(f"{wrong}\ncheck(make_message)")[0]
    assert "`python\ndef make_message" in run(skip)[1]
    for unfinished in "def make_message(role, text): raise NotImplementedError", wrong:
        succeeded, text = run(f"{unfinished}\ncheck(make_message)\n{whose}")
        assert succeeded and "You skipped" in text and "groundup.reference" in text
        assert ("2 of 3 cases pass" in text) == (unfinished == wrong)
    for order in f"{skip}\ncheck(make_message)", f"check(make_message)\n{skip}":
        text = run(f"{wrong.replace(': text', ': text.strip()')}\n{order}\n{whose}")[1]
        assert "1 of 1 in this lesson" in text and "__main__" in text
    assert not run(f"{wrong}\ncheck(make_message)")[0]


def test_a_solution_that_is_asked_for_after_a_pass_is_the_reference_each_time(no_chat_model):
    run = no_chat_model
    run("from groundup import check, solution")
    for _ in range(2):
        run(f"{own_answer('make_message')}\ncheck(make_message)")
        assert "groundup.reference" in run('print(solution("make_message").__module__)')[1]


def test_a_cell_is_quiet(no_chat_model):
    run = no_chat_model
    run(f"from groundup import check\n{own_answer('dot')}\ncheck(dot)")
    text = run('dot, idf, cite = mine("dot"), mine("idf"), mine("cite")')[1]
    assert text.count("<small") == 1 and "Your version&#58; dot. The reference&#58; idf, cite." in text
    assert run("print([np.float32(0.5)])")[1] == "[0.5]\n"
