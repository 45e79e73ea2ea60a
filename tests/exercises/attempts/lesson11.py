ATTEMPTS = {
    "reflect": [
        r"""def reflect(task, answer, flaws):
    return re.sub(r"\s+", " ", ask(reflector_context(task, answer, flaws[0:3]), temperature=0.2)) if flaws else "" """,
        ("flaws[:3]", "flaws[-3:]", "first three"),
        ("if not flaws", "if False", "nothing to learn"),
        (', temperature=TEMPERATURES["reflector"]', "", "own temperature"),
    ],
    "write_reflector": [
        """def write_reflector():
    from groundup.reference import assemble_reflector
    return assemble_reflector(True, True)""",
        ("return rule, []", "return rule", "two things"),
        ("return rule, []", 'return rule, [("It failed.", "Try harder.")]', "real thing"),
        ("return rule, []", 'return rule + " Say supplies for pens.", []', "gives away"),
    ],
    "regenerator_context": [
        r"""def regenerator_context(question, docs, lessons):
    return grounded_prompt("\nLesson: ".join([question, *lessons]), docs, GROUNDED_EXAMPLES)""",
        ("messages[-1]", "messages[0]", "rule must stay"),
        ('["content"] +=', '["content"] =', "after the question"),
    ],
    "reflect_on_run": [
        r"""def reflect_on_run(question, run, flaws):
    reply = tidy_reply(ask(run_reflector_context(question, run, flaws), temperature=0.2))
    said = {key: text.strip() for key, text in re.findall(r"(?m)^(LESSON|SEARCH):(.*)", reply)}
    parts = [said.get("LESSON", "")]
    if said.get("SEARCH", "").lower() not in ("", "none"):
        parts += ["SEARCH:", said["SEARCH"]]
    return " ".join(parts).strip()""",
        ("query.lower() in", "query in", "any capitals"),
        ("tidy_reply(reply)", "reply", "through tidy_reply"),
        ('SEARCH: {query}".strip()', 'SEARCH: {query}"', "no space before"),
    ],
    "gather_evidence": [
        """def gather_evidence(run, lessons, search):
    kept = [Step("", call, found) for _, call, found in run.steps if getattr(call, "name", "") == "search_docs"]
    wanted = dict.fromkeys(query for lesson in lessons for query in queries_in(lesson))
    done = [step.action.input for step in kept]
    return kept + [search_step(query, search) for query in wanted if query not in done]""",
        ('step._replace(reply="")', "step", "reply to"),
        ("isinstance(step.action, ToolCall) and ", "", "has no name"),
        ("done.append(step.action.input)", "pass", "already searched"),
        ("done.append(query)", "pass", "two lessons"),
    ],
    "add_lesson": [
        "def add_lesson(lessons, lesson):\n    return list(dict.fromkeys(filter(None, lessons + [lesson])))[-3:]",
        ("lesson][-3:]", "lesson][:3]", "oldest is dropped"),
        (" or lesson in lessons", "", "already there"),
    ],
    "best_outcome": [
        """def best_outcome(attempts, lessons, score_threshold):
    if attempts == []:
        raise ValueError
    scored = sorted((a for a in attempts if a.verdict), key=lambda a: -a.verdict.score)
    if not scored:
        return Outcome(attempts[0].answer, None, False, attempts, lessons)
    answer, (score, _) = scored[0]
    return Outcome(answer, score, score >= score_threshold, attempts, lessons)""",
        ("max(attempts,", "max(attempts[-1:],", "last attempt"),
        ("max(attempts,", "max(attempts[::-1],", "earlier should win"),
        ("else None", "else 0", "make a score up"),
    ],
    "run_reflexion_loop": [
        """def run_reflexion_loop(task, *, generate, evaluate, reflect, max_iterations=3, score_threshold=8):
    attempts, lessons = [], []
    while len(attempts) < max_iterations:
        if attempts and attempts[-1].verdict:
            answer, verdict = attempts[-1]
            if verdict.score >= score_threshold:
                break
            lessons = add_lesson(lessons, reflect(task, answer, verdict.flaws))
        answer = generate(task, lessons, len(attempts))
        attempts.append(Attempt(answer, evaluate(task, answer)))
    return best_outcome(attempts, lessons, score_threshold)""",
        ("break", "pass", "Stop there"),
        ("lessons = add_lesson(", "add_lesson(", "never reached the generator"),
        (" and attempt + 1 < max_iterations", "", "wastes a call"),
        ("verdict is not None and ", "", "verdict of None"),
    ],
}
