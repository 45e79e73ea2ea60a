"""Lesson 19: the same agent in frameworks."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from groundup.checks.spec import Case, Exercise, Raises, Where, when
from groundup.reference import Attempt, Verdict
from groundup.reference.lesson19_graph import load_langgraph
from groundup.reference.lesson19_mem0_setup import load_mem0
from groundup.state.errors import GroundupError

Item = TypeVar("Item")


class After(Sequence[Item]):
    """Items that are handed out only after `prepare` has run, and so before any case's watchdog starts."""

    def __init__(self, prepare: Callable[[], None], items: Sequence[Item]) -> None:
        self.prepare, self.items = prepare, items

    def __getitem__(self, index: Any) -> Any:
        self.prepare()
        return self.items[index]

    def __len__(self) -> int:
        return len(self.items)


def exercise(name: str, load: Callable[[], None], hints: list[str], cases: list[Case]) -> Exercise:
    """An exercise whose cases need a library that takes seconds to import."""
    return Exercise(name, hints, After(load, cases), extra="frameworks")


NOT_WRITTEN = Raises(NotImplementedError)
ROLES = """
# nodes is a LoopNodes. Its generate returns its arguments, and its reflect returns them as text.
# Its evaluate gives a 3, with a flaw such as "dog is no cat".
def generate(*arguments): return arguments
def evaluate(task, answer): return Verdict(3, [f"{answer} is no {task}"])
def reflect(task, answer, flaws): return f"{task}, {answer}, {flaws}"
nodes = LoopNodes(None, "pets", generate=generate, evaluate=evaluate, reflect=reflect)"""
STATE = 'state = opening_state("cat") | {"examples": [("a", "b")], "preferences": ["Be brief."]}'
NODES = STATE + ROLES
FAILED_ONCE = STATE + '\nstate |= {"answer": "dog", "attempts": [Attempt("cow", None)], "lessons": ["Purr."]}' + ROLES
FAILED_TWICE = (
    STATE
    + '\nstate |= {"answer": "dog", "lessons": ["a", "b", "c"]}'
    + '\nstate["attempts"] = [Attempt("cow", Verdict(1, ["moos"])), Attempt("dog", Verdict(2, ["barks"]))]'
    + ROLES
)
ONLY_CHANGES = (
    when(lambda got: "task" in got),
    "That is the whole state. Return a new dict, with only the key that this node changes.",
)

LOOP_NODES = exercise(
    "LoopNodes",
    load_langgraph,
    hints=[
        'Read from the state with state["task"], and return a dict with one key, such as {"answer": ...}.',
        'state["attempts"] + [Attempt(answer, verdict)] is a new list; .append would change the state.',
        'The latest attempt is state["attempts"][-1]. It has an .answer, and a .verdict that has .flaws.',
    ],
    cases=[
        Case(
            "nodes.generate(state)",
            {"answer": ("cat", ["Be brief."], 0, [("a", "b")])},
            "This generator returns its arguments: the task, the preferences and lessons, the attempt, the examples.",
            [ONLY_CHANGES, (NOT_WRITTEN, "Start with generate: it still raises NotImplementedError.")],
            setup=NODES,
        ),
        Case(
            "nodes.generate(state)",
            (["Be brief.", "Purr."], 1),
            "The preferences come before the lessons, and the attempt's number is the length of the attempts.",
            setup=FAILED_ONCE,
            look='result["answer"][1:3]',
        ),
        Case(
            "nodes.verify(state)",
            {"attempts": [Attempt("cow", None), Attempt("dog", Verdict(3, ["dog is no cat"]))]},
            'Return {"attempts": ...}, with an Attempt of the state\'s answer and its verdict at the end.',
            [
                ONLY_CHANGES,
                (NOT_WRITTEN, "generate works. Next is verify."),
                (
                    when(lambda got: len(got["attempts"]) == 1),
                    "What you return replaces the old list, so it must hold the earlier attempts too.",
                ),
            ],
            setup=FAILED_ONCE,
        ),
        Case(
            "nodes.reflect(state)",
            {"lessons": ["b", "c", "cat, dog, ['barks']"]},
            "Reflect on the latest attempt's answer and flaws, and keep the lesson with add_lesson.",
            [ONLY_CHANGES, (NOT_WRITTEN, "Only reflect is left.")],
            setup=FAILED_TWICE,
        ),
        Case(
            "nodes.generate(state), nodes.verify(state), nodes.reflect(state)",
            (["Be brief."], 2, ["a", "b", "c"]),
            "You changed the state itself, which a checkpoint may still be saving. Build new lists with +.",
            setup=FAILED_TWICE,
            look='state["preferences"], len(state["attempts"]), state["lessons"]',
            about="the state's preferences, number of attempts and lessons, afterwards",
        ),
        Case(
            "nodes.reflect(state)",
            {"lessons": ["cat, cow, ['moos']"]},
            "The latest attempt is the last in the list, however many there are.",
            setup=STATE + '\nstate |= {"answer": "cow", "attempts": [Attempt("cow", Verdict(1, ["moos"]))]}' + ROLES,
        ),
    ],
)


def scored(*scores: int | None, settings: str = "") -> str:
    """A state whose attempts got these scores."""
    attempts = ", ".join(f'Attempt("a", {score and f"Verdict({score}, [])"})' for score in scores)
    return f'state = opening_state("task"{settings}) | {{"attempts": [{attempts}]}}'


NEXT_NODE = exercise(
    "next_node",
    load_langgraph,
    hints=[
        'The verdict is state["attempts"][-1].verdict, and it may be None.',
        "Deal first with the two ways to finish: a pass, and no attempts left. Then choose between the other two.",
    ],
    cases=[
        Case("next_node(state)", "reflect", "It failed, and attempts remain: draw a lesson.", setup=scored(3)),
        Case("next_node(state)", "write_memory", "A score equal to the threshold passes.", setup=scored(8)),
        Case("next_node(state)", "write_memory", "Look at the latest attempt, not the first.", setup=scored(3, 9)),
        Case(
            "next_node(state)",
            "write_memory",
            "All three attempts are spent. Without this way out, the graph would go round for ever.",
            setup=scored(7, 5, 2),
        ),
        Case(
            "next_node(state)",
            "generate",
            "A verdict of None has no score and no flaws. Try again, without reflecting.",
            setup=scored(None),
        ),
        Case(
            "next_node(state)",
            "write_memory",
            "The state's max_iterations ends the loop, even after a verdict of None.",
            setup=scored(None, settings=", max_iterations=1"),
        ),
        Case(
            "next_node(state)",
            "reflect",
            "Use the state's score_threshold.",
            setup=scored(9, settings=", score_threshold=10"),
        ),
    ],
)


def loop(*scores: int) -> str:
    """Nodes that note their drafts, with an evaluator that gives these scores. It fails while `down` holds a draft."""
    return f"""# nodes makes the drafts "0", "1" and so on, which get the scores {list(scores)} in turn.
drafts, down = [], []
def generate(task, lessons, attempt, examples): drafts.append(attempt); return str(attempt)
def evaluate(task, answer):
    if answer in down: down.clear(); raise ConnectionError
    return Verdict({list(scores)}[int(answer)], ["flaw"])
nodes = LoopNodes(LessonStore("test"), "pets", generate=generate, evaluate=evaluate, reflect=lambda *_: "mind")"""


EDGES = [
    "__start__ > retrieve",
    "generate > verify",
    "reflect > generate",
    "retrieve > generate",
    "verify > generate",
    "verify > reflect",
    "verify > write_memory",
    "write_memory > __end__",
]

BUILD_GRAPH = exercise(
    "build_graph",
    load_langgraph,
    hints=[
        'Begin with StateGraph(LoopState). Add a node with graph.add_node("verify", nodes.verify): no brackets.',
        "There are five calls of add_edge, and one of add_conditional_edges, whose last argument lists three names.",
        "Return graph.compile(checkpointer=checkpointer).",
    ],
    cases=[
        Case(
            "build_graph(nodes)",
            "CompiledStateGraph",
            "Return what graph.compile(...) returns.",
            setup=loop(9),
            look="type(result).__name__",
            about="the kind of thing that was returned",
        ),
        Case(
            "build_graph(nodes)",
            EDGES,
            "Compare the two lists of edges: one is missing, or leads to the wrong node.",
            [
                (
                    when(lambda got: "verify > __end__" in got),
                    "LangGraph sees no way on from verify. Give add_conditional_edges the list of three names.",
                )
            ],
            setup=loop(9),
            look='sorted(f"{edge.source} > {edge.target}" for edge in result.get_graph().edges)',
            about="the graph's edges",
        ),
        Case(
            'build_graph(nodes).invoke(opening_state("cat"))',
            ([0, 1], "1", ["mind"]),
            "Each name needs the method of that name, and next_node alone should choose what follows verify.",
            setup=loop(3, 9, 9),
            look='drafts, result["outcome"].answer, result["outcome"].lessons',
            about="the drafts that were made, the answer, and the lessons",
        ),
        Case(
            "build_graph(nodes, open_checkpoints())",
            Where("a SqliteSaver", lambda got: type(got).__name__ == "SqliteSaver"),
            "Pass the checkpointer to compile.",
            setup=loop(9),
            look="result.checkpointer",
            about="the graph's checkpointer",
        ),
    ],
)

GRAPH = (
    loop(3, 9) + '\n# graph has those nodes and checkpoints, and start is opening_state("cat").'
    '\ngraph, start = build_graph(nodes, open_checkpoints()), opening_state("cat")'
)
RAN_ONCE = GRAPH + '\n# The thread "one" has already run to its end.\nrun_or_resume(graph, start, "one")'

RUN_OR_RESUME = exercise(
    "run_or_resume",
    load_langgraph,
    hints=[
        'Make config = {"configurable": {"thread_id": thread}}. graph.get_state(config).values is {} if it is new.',
        'graph.invoke(None, config, durability="sync") carries on. It returns the state, which holds "outcome".',
    ],
    cases=[
        Case(
            'run_or_resume(graph, start, "one")',
            ("1", 9, True),
            'A new thread begins from `start`. Return the final state\'s "outcome".',
            setup=GRAPH,
            look="result[:3]",
        ),
        Case(
            'run_or_resume(graph, start, "one")',
            [0, 1],
            "The first run stopped while it was verifying draft 1, so neither draft should be made again.",
            [([0, 1, 0, 1], "It began again from the start. To carry on, invoke the graph with None.")],
            setup=GRAPH + '\n# The thread "one" has been run once, and failed while draft 1 was verified.'
            '\ndown.append("1")\nraised_by(run_or_resume, graph, start, "one")',
            look="drafts",
            about="the drafts that were made, over all the calls",
        ),
        Case(
            'run_or_resume(graph, start, "one")',
            ([0, 1], True),
            "A finished thread has saved values too. Invoked with None, it returns them and does nothing.",
            setup=RAN_ONCE,
            look="drafts, result.passed",
            about="the drafts that were made over all the calls, and whether it passed",
        ),
        Case(
            'run_or_resume(graph, start, "two")',
            [0, 1, 0, 1],
            "Another thread is another run. Put `thread` in the config.",
            setup=RAN_ONCE,
            look="drafts",
            about="the drafts that were made, over all the calls",
        ),
        Case(
            'run_or_resume(graph, opening_state("dog"), "one")',
            Raises(ValueError),
            "This thread is about a cat, and would give the cat's outcome for the dog. Raise ValueError.",
            setup=RAN_ONCE,
        ),
        Case(
            'run_or_resume(graph, start, "one")',
            ["sync"],
            'Pass durability="sync", so that each step is saved before the next begins.',
            setup=GRAPH
            + "\ninvoke, asked = graph.invoke, []"
            + '\ngraph.invoke = lambda *a, **k: asked.append(k.get("durability")) or invoke(*a, **k)',
            look="asked",
            about="the durability that each invoke was given",
        ),
        Case(
            'run_or_resume(graph, opening_state("ant"), "one")',
            Raises(ValueError),
            "Any other task than the saved one should raise ValueError.",
            setup=RAN_ONCE,
        ),
        Case(
            'run_or_resume(graph, opening_state("dog", max_iterations=1), "two")',
            ("0", 3, False),
            "A new thread begins from the `start` that you were given.",
            setup=GRAPH,
            look="result[:3]",
        ),
    ],
)


def stored(*memories: str) -> str:
    """A store that has had these memories written to it, each given as the arguments of Memory."""
    writes = [f"    store.write(Memory({memory}))" for memory in memories]
    return "\n".join(['store = Mem0Store("test")', "with store.together():", *writes])


TEXTS = "[memory.text for memory in result]"
NEAR = stored('"fact", "a", "cat and dog"', '"fact", "b", "kitten"', '"fact", "c", "trout"')

MEM0_STORE = exercise(
    "Mem0Store",
    load_mem0,
    hints=[
        "write is the call of mem0.add from the cell above, with memory.text and self.metadata(memory).",
        "mem0.delete raises for an id that it does not have. Look among self.all() first, or catch the error.",
        'In search, the filters are {"user_id": USER, "confidence": {"gte": confidence}}, and the floor on '
        'similarity is threshold=. Call as_memory on each of the "results".',
    ],
    cases=[
        Case(
            "store.all()",
            [("fact", "cats", "They purr.", "", "", 0.8, "a vet")],
            "Start with write. It should add one memory, for USER.",
            [
                (NOT_WRITTEN, "Start with write: it still raises NotImplementedError."),
                (Raises(Exception, "no chat model"), "Mem0 tried to have a model rewrite the text. Pass infer=False."),
                (Raises(GroundupError, "without metadata"), "Pass metadata=self.metadata(memory)."),
            ],
            setup=stored('"fact", "cats", "They purr.", source="a vet"'),
            look="[memory[:7] for memory in result]",
        ),
        Case(
            "store.forget(gone), store.forget(gone)",
            ["dog"],
            "forget should delete the memory with this id, and no other.",
            [
                (NOT_WRITTEN, "write works. Next is forget."),
                (Raises(ValueError, "not found"), "Mem0 raises for an id that it does not have. Ours does nothing."),
            ],
            setup=stored('"fact", "a", "cat"', '"fact", "a", "dog"') + "\ngone = store.all()[0].id",
            look="[memory.text for memory in store.all()]",
            about="the texts in the store afterwards",
        ),
        Case(
            'store.search("cat")',
            ["kitten", "cat and dog"],
            "Return a Memory for each result, the nearest first.",
            [(NOT_WRITTEN, "Only search is left.")],
            setup=NEAR,
            look=TEXTS,
        ),
        Case(
            'store.search("cat", similarity=0.9)',
            ["kitten"],
            "Mem0's name for the floor on similarity is `threshold`. It ignores an argument that it does not know.",
            setup=NEAR,
            look=TEXTS,
        ),
        Case(
            'store.search("cat", top_k=1, confidence=0.6)',
            ["cat and dog"],
            "Put the confidence in the filters, so that doubtful memories go before top_k are kept. 0.6 itself stays.",
            [(when(lambda got: len(got) > 1), "Pass top_k on to Mem0, whose own default is 20.")],
            setup=stored(
                '"fact", "a", "kitten", confidence=0.5',
                '"fact", "b", "cat and dog", confidence=0.6',
                '"fact", "c", "cat, dog and fish"',
            ),
            look=TEXTS,
        ),
    ],
)

EXERCISES = [LOOP_NODES, NEXT_NODE, BUILD_GRAPH, RUN_OR_RESUME, MEM0_STORE]
