"""Lesson 19: the Reflexion loop as a LangGraph graph, and the lesson store on Mem0."""

from typing import Any

from groundup.reference.given.types import Attempt, Memory, Outcome
from groundup.reference.lesson11 import add_lesson
from groundup.reference.lesson19_graph import LoopState, MemoryNodes
from groundup.reference.lesson19_mem0 import USER, Mem0Table, as_memory


class LoopNodes(MemoryNodes):
    """Each node returns a dict of just the keys that it changes, and leaves `state` as it was."""

    def generate(self, state: LoopState) -> LoopState:
        """Set "answer" to `self.generator(task, lessons, attempt, examples)`.

        Its lessons are the state's preferences followed by the state's lessons.
        The number of the attempt is how many attempts have been recorded so far.
        """
        lessons = state["preferences"] + state["lessons"]
        attempt = len(state["attempts"])
        return {"answer": self.generator(state["task"], lessons, attempt, state["examples"])}

    def verify(self, state: LoopState) -> LoopState:
        """Get a verdict from `self.evaluator(task, answer)`, and add an Attempt to the end of "attempts"."""
        verdict = self.evaluator(state["task"], state["answer"])
        return {"attempts": state["attempts"] + [Attempt(state["answer"], verdict)]}

    def reflect(self, state: LoopState) -> LoopState:
        """Get a lesson from `self.reflector(task, answer, flaws)`, and keep it in "lessons" with `add_lesson`.

        The answer and the flaws are those of the latest attempt.
        """
        answer, verdict = state["attempts"][-1]
        lesson = self.reflector(state["task"], answer, verdict.flaws if verdict else [])
        return {"lessons": add_lesson(state["lessons"], lesson)}


def next_node(state: LoopState) -> str:
    """Return the name of the node that follows `verify`, from the latest attempt's verdict.

    It is "write_memory" if the score is the state's `score_threshold` or more, or if `max_iterations`
    attempts have been made. Otherwise it is "reflect", unless the verdict is None: then "generate".
    """
    verdict = state["attempts"][-1].verdict
    passed = verdict is not None and verdict.score >= state["score_threshold"]
    if passed or len(state["attempts"]) >= state["max_iterations"]:
        return "write_memory"
    return "generate" if verdict is None else "reflect"


def build_graph(nodes: LoopNodes, checkpointer: Any = None) -> Any:
    """Return a StateGraph of LoopState, compiled with the checkpointer.

    Its nodes are the five methods of `nodes`, each under its own name, and its edges are the diagram's arrows.
    Where there is a choice, `next_node` makes it, and the graph must be told the names that it may give.
    """
    from langgraph.graph import END, START, StateGraph

    graph = StateGraph(LoopState)
    for name in ("retrieve", "generate", "verify", "reflect", "write_memory"):
        graph.add_node(name, getattr(nodes, name))
    graph.add_edge(START, "retrieve")
    graph.add_edge("retrieve", "generate")
    graph.add_edge("generate", "verify")
    graph.add_conditional_edges("verify", next_node, ["reflect", "generate", "write_memory"])
    graph.add_edge("reflect", "generate")
    graph.add_edge("write_memory", END)
    return graph.compile(checkpointer=checkpointer)


def run_or_resume(graph: Any, start: LoopState, thread: str) -> Outcome:
    """Run a thread of the graph to its end, with `durability="sync"`, and return its "outcome".

    If the thread has no saved values, invoke the graph with `start`. If it has, invoke it with None,
    so that it carries on; but raise ValueError if the saved task is not the task in `start`.
    """
    config = {"configurable": {"thread_id": thread}}
    saved = graph.get_state(config).values
    if saved and saved["task"] != start["task"]:
        raise ValueError(f"The thread {thread!r} belongs to another task. Give this one a new name.")
    return graph.invoke(None if saved else start, config, durability="sync")["outcome"]


class Mem0Store(Mem0Table):
    """A LessonStore on Mem0. In each method, reach Mem0 by `with self.open() as mem0:`."""

    def write(self, memory: Memory) -> None:
        """Add the memory's text for USER, just as it is, with `self.metadata(memory)` beside it."""
        with self.open() as mem0:
            mem0.add(memory.text, user_id=USER, metadata=self.metadata(memory), infer=False)

    def forget(self, memory_id: Any) -> None:
        """Delete the memory with this id, if there is one."""
        with self.open() as mem0:
            if memory_id in [memory.id for memory in self.all()]:
                mem0.delete(memory_id)

    def search(self, query: str, top_k: int = 3, similarity: float = 0.2, confidence: float = 0.5) -> list[Memory]:
        """Return the `top_k` memories nearest to the query, nearest first, each made by `as_memory`.

        Have Mem0 leave out any whose score is below `similarity`, or whose confidence is below `confidence`.
        """
        filters = {"user_id": USER, "confidence": {"gte": confidence}}
        with self.open() as mem0:
            results = mem0.search(query, filters=filters, top_k=top_k, threshold=similarity)["results"]
        return [as_memory(found) for found in results]
