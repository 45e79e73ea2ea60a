"""Lessons 13 to 15."""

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
    "read_config": [
        """def read_config(settings):
    config = ReflectionConfig()
    for key in settings:
        known = key in config._fields
        problem = bad_value(key, settings[key], getattr(config, key)) if known else unknown_key(key, config._fields)
        if problem is not None:
            raise ValueError(problem)
    return config._replace(**settings)""",
        ("raise ValueError(unknown_key(key, defaults))", "return ReflectionConfig()", "misspelt key"),
        ("raise ValueError(complaint)", "pass", "Check every value"),
        ("(**settings)", "(**{key: value for key, value in settings.items() if value})", "0 and False"),
    ],
    "select_response": [
        """def select_response(task, attempts, mode, evaluate, merge=merge_answers):
    if mode == "best" or (len(attempts) == 1 and mode in ("auto", "aggregate")):
        return best_outcome(attempts, [], 8)
    if mode == "auto":
        return select_response(task, attempts, pick_mode(task, attempts), evaluate, merge)
    if mode != "aggregate":
        raise ValueError(mode)
    answer = merge(task, attempts)
    return best_outcome([Attempt(answer, evaluate(task, answer))] + attempts, [], 8)""",
        (", *attempts]", "]", "Trust a merge no more"),
        ('len(attempts) > 1 and mode == "aggregate"', 'mode == "aggregate"', "one attempt"),
        (
            "[Attempt(merged, evaluate(task, merged)), *attempts]",
            "[*attempts, Attempt(merged, evaluate(task, merged))]",
            "first",
        ),
    ],
    "rewrite_query": [
        """def rewrite_query(query):
    lines = ask([{"role": "system", "content": REWRITE_RULE}] + as_turns(REWRITE_EXAMPLES, query)).splitlines()
    text = lines[0].strip().strip('"') if lines else ""
    return text if text else query""",
        (" or query", "", "keep the query"),
        (r'.split("\n")[0]', "", "first line"),
        (", system=REWRITE_RULE", "", "system prompt"),
    ],
    "run_benchmark": [
        """def run_benchmark(system, questions, log, label=""):
    done = []
    try:
        for item in questions:
            with memory_frozen():
                done.append(evaluate_system(system, [item])[0])
    except BaseException:
        append_run(log, run_record(done, len(questions), label))
        raise
    append_run(log, run_record(done, len(questions), label))
    return done""",
        ("        with memory_frozen():", "        if True:", "during the exam"),
        ("    return results", "        return results", "swallowed"),
        ("    finally:", "    except KeyError:\n        pass\n    else:", "was lost"),
    ],
    "unfindable": [
        """def unfindable(questions, passages):
    asked = [q for q in questions if q["expected"] != ""]
    return [q["question"] for q in asked if all(not is_correct(p["text"], q["expected"]) for p in passages)]""",
        ('item["expected"] != "" and not', "not", "meant to have no answer"),
        ("not any(", "not all(", "One passage is enough"),
    ],
    "calibrate_gate": [
        """def calibrate_gate(questions, nearest, room=0.05):
    scores = {True: [], False: []}
    for item in questions:
        scores[item["expected"] != ""].append(nearest(item["question"]))
    if [] in scores.values():
        raise ValueError
    return round(choose_threshold(scores[True], scores[False], scores[True]) - room, 2)""",
        (") - room, 2)", "), 2)", "Leave some room"),
        ("choose_threshold(answerable, unanswerable, answerable)", "min(answerable)", "weigh that"),
    ],
    "what_changed": [
        """def what_changed(before, after):
    pairs = [(new.item["question"], new.correct - old.correct) for new in after for old in before if old[0] == new[0]]
    return [q for q, step in pairs if step > 0], [q for q, step in pairs if step < 0]""",
        ("return fixed, broken", "return broken, fixed", "wrong way round"),
        (
            "question in was_right and result.correct and not was_right[question]",
            "result.correct and not was_right.get(question)",
            "only one of the runs",
        ),
        (
            '{result.item["question"]: result.correct for result in before}',
            "{new.item['question']: old.correct for old, new in zip(before, after)}",
            "Only the order",
        ),
    ],
}
