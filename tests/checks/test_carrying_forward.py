"""A learner's functions, written in one shell and fetched in another."""

import shutil
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from groundup import mine, reference, solution
from groundup.assistant import CORE_AGENT, Assistant
from groundup.authoring.markers import source_of
from groundup.checks.imports import private_imports, with_public_imports
from groundup.checks.resolver import Resolver
from groundup.checks.saved import SOLVED, source_in
from groundup.checks.toys import make_docs

SETUP = "from groundup import *\nfrom groundup.reference import *\nimport math"
IDF = "def idf(containing, total):\n    return math.log(total + 1) - math.log(containing + 0.5)"


@pytest.fixture
def notebook(monkeypatch):
    """Run cells in a new IPython shell, which keeps sources and history as a kernel does."""
    monkeypatch.setitem(__import__("sys").modules, "__main__", __import__("__main__"))

    def run(*cells):
        shell = InteractiveShell(config=Config({"HistoryManager": {"enabled": False}}))
        for cell in (SETUP, *cells):
            shell.run_cell(cell, store_history=True).raise_error()

    return run


def test_a_skipped_exercise_falls_back_to_the_reference(capsys):
    assert mine("idf") is reference.idf
    assert "the reference" in capsys.readouterr().out


def test_helpers_imports_and_literals_are_saved_too(notebook, capsys):
    notebook(
        "import numpy as np\nimport re\nfrom math import log as ln\nHALF = 0.5\nDIGITS = re.compile(r'\\d+')",
        "class Ratio:\n    def of(self, a, b): return np.float64(a) / b\nSTEPS = {}\nSTEPS['log'] = lambda x: ln(x)",
        "def bottom(n, extra=HALF):\n    return int(DIGITS.match(str(n))[0]) + extra\nunused = 'a secret'",
        "def idf(containing: int, total: int):\n    return STEPS['log'](Ratio().of(total + 1, bottom(containing)))",
        "check(idf)",
    )
    assert mine("idf")(3, 20) == pytest.approx(reference.idf(3, 20))
    assert "idf: your version" in capsys.readouterr().out
    assert "secret" not in SOLVED.get("idf")["source"]


def test_an_answer_identical_to_the_reference_counts(notebook):
    notebook(source_of("idf"), "check(idf)")
    assert mine("idf") is not reference.idf


def test_solutions_never_count_or_overwrite(notebook):
    notebook('idf = solution("idf")', "check(idf)", source_of("idf"), "check(idf, save=False)")
    assert SOLVED.get("idf") is None
    notebook(IDF, "check(idf)")
    saved = SOLVED.get("idf")
    assert solution("idf") is reference.idf
    notebook('idf = solution("idf")', "check(idf)", source_of("idf"), "check(idf, save=False)")
    assert SOLVED.get("idf") == saved


def test_a_failed_check_keeps_the_saved_version(notebook):
    notebook(IDF, "check(idf)")
    with pytest.raises(Exception, match="cases pass"):
        notebook("def idf(a, b): return 0", "check(idf)")
    assert IDF in SOLVED.get("idf")["source"]


@pytest.mark.parametrize(("source", "why"), [("def idf(a, b): return 0", "no longer passes"), ("import gone", "loads")])
def test_a_version_that_has_gone_bad_is_not_used(capsys, source, why):
    SOLVED.put("idf", {"source": source})
    assert mine("idf") is reference.idf
    assert why in (output := capsys.readouterr().out)
    assert source in output


def test_an_exercise_solved_later_is_picked_up_by_those_that_use_it(notebook):
    notebook('dot = solution("dot")', source_of("normalize"), "check(normalize)")
    assert mine("normalize").__globals__["dot"] is reference.dot
    notebook(source_of("dot"), "check(dot)")
    assert mine("normalize").__globals__["dot"].__code__.co_filename.startswith("<your dot")


def test_what_cannot_be_saved_says_so(notebook, capsys):
    notebook("globals()['log'] = lambda x: math.log(x)", IDF.replace("math.", ""), "check(idf)")
    assert "not saved" in capsys.readouterr().out
    assert mine("idf") is reference.idf


def test_a_class_is_saved_and_fetched_like_a_function(notebook, capsys):
    own = source_of("LessonStore").replace("top_k: int = 3", "top_k: int = HOW_MANY")
    notebook("HOW_MANY = 3", "class LessonStore(MemoryTable): pass", f"unused = 1\n{own}", "check(LessonStore)")
    assert "Saved for later lessons" in capsys.readouterr().out
    notebook('LessonStore = mine("LessonStore")', "check(LessonStore)")
    assert "your version" in (output := capsys.readouterr().out)
    assert "already saved" in output
    notebook('LessonStore = solution("LessonStore")', "check(LessonStore)")
    assert "does not count as yours" in capsys.readouterr().out
    assert "HOW_MANY" in SOLVED.get("LessonStore")["source"]


def idf_using(expression):
    """A right answer, that gives the expression's value when it is called with no total."""
    return f"def idf(containing, total):\n    if total is None:\n        return {expression}\n" + IDF.split("\n")[1]


@pytest.mark.parametrize(
    ("cells", "expression", "value"),
    [
        (
            ["from collections import defaultdict\nD = defaultdict(list)", "D['a'].append(1)"],
            "D['a'], D['b']",
            ([1], []),
        ),
        (["from collections import Counter\nC = Counter()", "C.update('aab')"], "C.most_common(1)", [("a", 2)]),
        (["import re\nP = [re.compile('a')]", "P.append(re.compile('b', re.I))"], "P[1].findall('B')", ["B"]),
        (["import re\nword = 'cat'\nP = re.compile(word)", "word = 'dog'"], "P.pattern", "cat"),
        (["STOP = {'the'}", "STOP |= {'a'}\nSTOP.discard('the')"], "STOP", {"a"}),
        (["LIMITS = [float('inf')]", "LIMITS.append((1,))"], "LIMITS", [float("inf"), (1,)]),
        (["calls = 5\ndef count():\n    global calls\n    calls += 1\n    return calls"], "count()", 6),
        (
            ["from functools import cache, partial\n@cache\ndef add(a, b): return a + b\ninc = partial(add, 1)"],
            "inc(2)",
            3,
        ),
        (["from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int = 2\np = P(3)"], "p.x", 3),
        (["from typing import NamedTuple\nclass P(NamedTuple):\n    x: int\np = P(3)"], "p.x", 3),
        (["import numpy as np\nW = np.ones(2)"], "W.sum()", 2),
        (["if True:\n    def two(): return 2\nalso = two"], "also()", 2),
    ],
)
def test_what_is_saved_behaves_as_it_did_in_the_notebook(notebook, capsys, cells, expression, value):
    notebook(*cells, idf_using(expression), "check(idf)")
    assert "Saved for later lessons" in capsys.readouterr().out
    assert mine("idf")(0, None) == value


@pytest.mark.parametrize(
    ("cells", "expression", "variable"),
    [
        (["import numpy as np\nW = np.ones(2)", "W.fill(7)"], "W.sum()", "W"),
        (["class Box: pass\nbox = Box()", "box.size = 2"], "box.size", "box"),
        (["class Box:\n    size = 1", "Box.size = 2"], "Box.size", "Box"),
        (["STEPS = [lambda: 1]", "STEPS.append(lambda: 2)"], "len(STEPS)", "STEPS"),
        (["def times(n): return lambda x: x * n\nn = 2\ndouble = times(n)", "n = 3"], "double(1)", "double"),
        (["n = 2\ndef scale(x, by=n): return x * by", "n = 3"], "scale(1)", "by"),
        (["import random\nluck = random.Random()"], "luck", "luck"),
        (["n = 1\nSTEPS = [lambda: 1][:1 // n]", "n = 0"], "STEPS", "STEPS"),
        (["from groundup.state.paths import home"], "home()", "home"),
    ],
)
def test_what_would_behave_differently_is_declined_by_name(notebook, capsys, cells, expression, variable):
    notebook(*cells, idf_using(expression), "check(idf)")
    assert "not saved" in (output := capsys.readouterr().out)
    assert f"`{variable}`" in output
    assert mine("idf") is reference.idf


def counting(name):
    """A learner's right answer that notes each of its calls, as a line of output."""
    return source_of(name).replace('"""\n    ', f'"""\n    print("my {name}")\n    ', 1)


@pytest.mark.parametrize(
    "use",
    [
        lambda: mine("retrieve")("cat", reference.index_documents(make_docs("cat"))),
        lambda: solution("retrieve")("cat", reference.index_documents(make_docs("cat"))),
        lambda: (store := mine("LessonStore")("a")).write(reference.Memory("fact", "a", "cat")) or store.search("cat"),
        lambda: Assistant(make_docs("cat"), mine=True, config=CORE_AGENT).search.search("cat", 1),
    ],
    ids=["mine", "solution", "a class", "the agent"],
)
def test_a_skipped_exercise_still_calls_the_solved_ones_beneath_it(notebook, capsys, toy_embedder, use):
    notebook(counting("dot"), "check(dot)")
    capsys.readouterr()
    use()
    assert "my dot\n" in capsys.readouterr().out


def test_the_default_tools_are_the_learners(notebook, capsys):
    notebook(counting("calculate"), "check(calculate)", source_of("run_tool"), "check(run_tool)")
    run_tool = mine("run_tool")
    capsys.readouterr()
    assert (run_tool("calculate", "1 + 1"), capsys.readouterr().out) == ("2", "my calculate\n")


def test_an_exercise_is_checked_on_its_own_merits(notebook, capsys):
    with_newline = source_of("build_prompt").replace("join(parts)", "join(parts) + '\\n'")
    others = "from groundup.models import Message\nfrom collections.abc import Sequence", source_of("grounded_prompt")
    notebook(
        with_newline, "check(build_prompt)", *others, source_of("regenerator_context"), "check(regenerator_context)"
    )
    mine("regenerator_context")
    assert "regenerator_context: your version" in capsys.readouterr().out


def test_an_unfinished_exercise_beneath_is_not_saved_with_a_finished_one(notebook, capsys):
    notebook("def dot(a, b): raise NotImplementedError", source_of("normalize"), "check(normalize)")
    assert "with the reference's dot" in capsys.readouterr().out
    assert mine("normalize")([0, 2]) == [0, 1]


def test_a_helper_may_have_the_name_of_a_later_exercise(notebook):
    own = source_of("tokenize").replace("in standard_form(text)", "in normalize(text)")
    notebook("def normalize(text): return standard_form(text)", own, "check(tokenize)")
    assert mine("tokenize")("A b") == ["a", "b"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from groundup.reference.gone import terms as t", "from groundup.reference import terms as t"),
        (
            "def f():\n    é = 1; from groundup.state.clock import today  # why",
            "def f():\n    é = 1; from groundup import today  # why",
        ),
        ("from _functools import reduce", "from functools import reduce"),
        ("from pathlib._local import Path", "from pathlib import Path"),
        ("from os.path import join", "from os.path import join"),
    ],
)
def test_an_import_takes_the_public_path(old, new):
    assert with_public_imports(old) == new


def test_functions_saved_in_format_1_open_whole():
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "formats" / "solved_v1.sqlite", SOLVED.path)
    stored, resolver = SOLVED.to_dict(), Resolver(mine=True)
    assert "groundup.models.reranker" in stored["rerank"]["source"]
    for name, record in stored.items():
        assert not list(private_imports(source_in(record)))
        resolver[name]
    assert len(stored) == 76
    # These checks have become stricter than the answers in the file, which are kept and shown.
    stricter = {"prompt_cost", "is_correct", "cite", "parse_verdict"}
    # These exercises have changed, and each report says what to alter.
    changed = {
        "grounded_prompt": "Add rule=GROUNDING_RULE",
        "grounded_rag": "split_reply",
        "one_step_agent": "Add rule=PROTOCOL_RULE",
        "rag_agent": "rule=AGENT_RULE",
        "evaluator_context": "Add rule=JUDGE_RULE",
    }
    assert set(resolver.reasons) & set(stored) == set(resolver.reports) == stricter | set(changed)
    assert all(advice in resolver.reports[name].splitlines()[-1] for name, advice in changed.items())
    assert all("cases pass" in report and f"def {name}(" in report for name, report in resolver.reports.items())
    assert SOLVED.to_dict() == stored
