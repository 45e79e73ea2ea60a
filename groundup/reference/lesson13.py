"""Lesson 13: keep what was learned, and bring it back when it is needed."""

from collections.abc import Callable

from groundup.models import embed
from groundup.reference.given.code_risks import risky_uses
from groundup.reference.given.flaws import verdict_from
from groundup.reference.given.memory_table import MemoryTable
from groundup.reference.given.types import Memory, Outcome, Verdict
from groundup.reference.lesson03 import dot
from groundup.reference.lesson10 import verify_code
from groundup.reference.lesson11 import run_reflexion_loop


class LessonStore(MemoryTable):
    """Memories that outlast the kernel."""

    def write(self, memory: Memory) -> None:
        """Add a memory. Its eight fields are the table's columns, in order; an id of None gets the next free one."""
        self.sql("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *memory)

    def about(self, entity: str) -> list[Memory]:
        """Return the memories with exactly this entity, oldest first."""
        return self.sql("SELECT * FROM memories WHERE entity = ? ORDER BY id", entity)

    def forget(self, memory_id: int | None) -> None:
        """Delete the memory with this id, if there is one."""
        self.sql("DELETE FROM memories WHERE id = ?", memory_id)

    def search(self, query: str, top_k: int = 3, similarity: float = 0.2, confidence: float = 0.5) -> list[Memory]:
        """Return the `top_k` memories whose text is nearest to the query in meaning, nearest first.

        A memory's score is the `dot` of `embed(query)` and `embed(memory.text)`. Leave out any
        whose score is below `similarity`, or whose confidence is below `confidence`.
        """
        trusted = [memory for memory in self.all() if memory.confidence >= confidence]
        query_vector, *vectors = embed([query, *(memory.text for memory in trusted)])
        scored = [(dot(query_vector, vector), memory) for vector, memory in zip(vectors, trusted)]
        scored.sort(key=lambda pair: -round(pair[0], 5))
        return [memory for score, memory in scored if score >= similarity][:top_k]


def learn(store: LessonStore, memory: Memory, confirmed: bool) -> None:
    """Write a memory to the store, but only if a verifier has confirmed it.

    First look at each older memory of the same kind and entity. One with the same text is a duplicate:
    forget it, and if its answer is the same too, give the new one the confidence 1 - (1 - old) * (1 - new).
    A fact with another text is out of date: forget it. Other episodes and preferences stay.
    Make all the changes inside `with store.together():`.
    """
    if not confirmed:
        return
    with store.together():
        for old in store.about(memory.entity):
            if old.kind != memory.kind:
                continue
            if old.text == memory.text and old.answer == memory.answer:
                memory = memory._replace(confidence=1 - (1 - old.confidence) * (1 - memory.confidence))
            if old.text == memory.text or old.kind == "fact":
                store.forget(old.id)
        store.write(memory)


def worked_examples(memories: list[Memory]) -> list[tuple[str, str]]:
    """Return a (text, answer) pair for each episode. The nearest goes last, where it sways a model most."""
    return [(memory.text, memory.answer) for memory in reversed(memories) if memory.kind == "episode"]


def run_with_memory(
    task: str,
    store: LessonStore,
    entity: str,
    *,
    generate: Callable[..., str],
    evaluate: Callable[[str, str], Verdict | None],
    reflect: Callable[[str, str, list[str]], str],
    max_iterations: int = 3,
) -> Outcome:
    """Recall, run the Reflexion loop, learn, and return the loop's Outcome.

    Give the loop `with_recall(generate, task, store, entity)` in place of `generate`. Afterwards `learn`
    an episode about the entity, with the task as its text, the outcome's answer, its lessons joined
    by spaces as the lesson, and `source="verifier"`. It is confirmed only if the outcome passed.
    """
    generate = with_recall(generate, task, store, entity)
    outcome = run_reflexion_loop(
        task, generate=generate, evaluate=evaluate, reflect=reflect, max_iterations=max_iterations
    )
    episode = Memory("episode", entity, task, outcome.answer, " ".join(outcome.lessons), source="verifier")
    learn(store, episode, outcome.passed)
    return outcome


def with_recall(generate: Callable[..., str], task: str, store: LessonStore, entity: str) -> Callable[..., str]:
    """Return a generator that is also given the nearest episodes as examples, and preferences as lessons."""
    examples = worked_examples(store.search(task))
    preferences = [m.text for m in store.about(entity) if m.kind == "preference" and m.confidence >= 0.5]

    def generate_with_memory(task: str, lessons: list[str], attempt: int) -> str:
        return generate(task, preferences + lessons, attempt, examples)

    return generate_with_memory


def critique_code(code: str, tests: list[str]) -> Verdict:
    """Return the Verdict on some code: first on its safety, and only if it is safe, on its tests."""
    flaws = [f"It uses {name}, which is unsafe. Do without it." for name in risky_uses(code)]
    return verdict_from(flaws) if flaws else verify_code(code, tests)
