ATTEMPTS = {
    "LessonStore": [
        """class LessonStore(MemoryTable):
    def write(self, memory):
        self.sql("insert into memories values (" + ", ".join("?" * len(memory)) + ")", *memory)

    def about(self, entity):
        return [memory for memory in self.all() if memory.entity == entity]

    def forget(self, memory_id):
        self.sql("delete from memories where id = ?", memory_id)

    def search(self, query, top_k=3, similarity=0.2, confidence=0.5):
        rows = self.sql("select * from memories where confidence >= ?", confidence)
        near = {memory: embed(memory.text) @ embed(query) for memory in rows}
        return sorted((m for m in rows if near[m] >= similarity), key=near.get, reverse=True)[:top_k]""",
        ('memories WHERE id = ?", memory_id', 'memories"', "needs a WHERE"),
        (" if score >= similarity", "", "nothing like a cat"),
        (
            '"SELECT * FROM memories WHERE entity = ? ORDER BY id", entity',
            """f"SELECT * FROM memories WHERE entity = '{entity}'\"""",
            "Put a ?",
        ),
        (" if memory.confidence >= confidence", "", "doubtful"),
    ],
    "learn": [
        """def learn(store, memory, confirmed):
    if confirmed:
        with store.together():
            alike = [m for m in store.all() if m[:2] == memory[:2] and (m.kind == "fact" or m.text == memory.text)]
            doubt = math.prod(1 - m.confidence for m in [memory, *alike] if m[2:4] == memory[2:4])
            store.write(memory._replace(confidence=1 - doubt))
            for old in alike:
                store.forget(old.id)""",
        ("if not confirmed:", "if False:", "Nothing confirmed"),
        ("with store.together():", "if True:", "The write failed"),
        ('old.text == memory.text or old.kind == "fact"', "True", "Episodes do not contradict"),
        (' or old.kind == "fact"', "", "newer fact replaces"),
    ],
    "worked_examples": [
        """def worked_examples(memories):
    return [m[2:4] for m in memories if m.kind == "episode"][::-1]""",
        ("reversed(memories)", "memories", "nearest should come last"),
        (' if memory.kind == "episode"', "", "Only an episode"),
    ],
    "run_with_memory": [
        """def run_with_memory(task, store, entity, *, generate, **rest):
    outcome = run_reflexion_loop(task, generate=with_recall(generate, task, store, entity), **rest)
    if outcome.passed:
        learn(store, Memory("episode", entity, task, outcome.answer, " ".join(outcome.lessons), 0.8, "verifier"), True)
    return outcome""",
        ("episode, outcome.passed", "episode, True", "No attempt passed"),
        (", max_iterations=max_iterations", "", "Hand max_iterations on"),
        ("generate = with_recall(", "with_recall(", "what was recalled"),
    ],
    "critique_code": [
        """def critique_code(code, tests):
    if not risky_uses(code):
        return verify_code(code, tests)
    return verdict_from(["It uses " + name + ", which is unsafe. Do without it." for name in risky_uses(code)])""",
        (
            "verdict_from(flaws) if flaws else verify_code(code, tests)",
            "verdict_from(flaws + verify_code(code, tests).flaws)",
            "was run",
        ),
        (" if flaws else verify_code(code, tests)", "", "still pass its tests"),
    ],
}
