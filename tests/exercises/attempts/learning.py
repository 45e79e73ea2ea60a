"""Lessons 09 to 12."""

ATTEMPTS = {
    "evaluator_context": [
        r"""def evaluator_context(question, answer, notes, examples=()):
    messages = grounded_prompt(question, notes, examples)
    messages[0]["content"] = JUDGE_RULE
    messages[-1]["content"] += "\n\nAnswer: " + answer
    return messages""",
        ('"content": JUDGE_RULE', '"content": GROUNDING_RULE', "its own instruction"),
        ("{build_prompt(question, notes)}", "{question}", "can only guess"),
    ],
    "parse_verdict": [
        """def parse_verdict(text):
    try:
        data = find_json(text)
        assert 1 <= as_number(data["score"]) <= 10
    except (TypeError, KeyError, AssertionError):
        return None
    flaws = data.get("flaws", [])
    texts = [f"{f}" for f in ([flaws] if type(flaws) is str else flaws) if f is not None]
    return Verdict(as_number(data["score"]), [text for text in texts if text.strip()])""",
        ("return None", "return Verdict(5, [])", "made up"),
        ("flaws = [flaws]", "pass", "gives its letters"),
        (" or not 1 <= score <= 10", "", "off the scale"),
    ],
    "weighted_score": [
        """def weighted_score(scores, weights):
    if not any(weights.values()):
        raise ValueError
    average = np.average(list(scores.values()), weights=[weights[k] for k in scores])
    return average, sorted(scores, key=scores.get)[0]""",
        ("/ total_weight", "/ len(scores)", "number of aspects"),
        (", key=lambda aspect: scores[aspect]", "", "compares its keys"),
    ],
    "verify_schema": [
        """def verify_schema(reply, schema):
    value = find_json(reply)
    flaws = schema_flaws(value, schema) if isinstance(value, dict) else ["The reply must be one JSON object."]
    return verdict_from(flaws)""",
        ("found is None", "not found", "still an object"),
        ("found is None", "False", "no JSON in it passed"),
    ],
    "verify_evidence": [
        """def verify_evidence(answer, evidence):
    known = numbers_in(" ; ".join(evidence))
    return verdict_from([f"Where is {n:g} from?" for n in set(numbers_in(answer)) if not follows_from(n, known)])""",
        ("not follows_from(number, known)", "number not in known", "4 times 180"),
        ("not follows_from(number, known)", 'f"{number:g}" not in " ".join(evidence)', "another number"),
        ("dict.fromkeys(numbers_in(answer))", "numbers_in(answer)", "reported twice"),
    ],
    "count_errors": [
        """def count_errors(verdicts, correct, threshold=8):
    pairs = Counter((bool(v and v.score >= threshold), c) for v, c in zip(verdicts, correct))
    return pairs[True, False], pairs[False, True]""",
        ("return false_passes, false_alarms", "return false_alarms, false_passes", "wrong way round"),
        (">= threshold", "> threshold", "exactly 8"),
        ("verdict is not None and ", "", "no pass"),
    ],
    "reflect": [
        r"""def reflect(task, answer, flaws):
    return re.sub(r"\s+", " ", ask(reflector_context(task, answer, flaws[0:3]), temperature=0.2)) if flaws else "" """,
        ("flaws[:3]", "flaws[-3:]", "first three"),
        ("if not flaws", "if False", "nothing to learn"),
        (', temperature=TEMPERATURES["reflector"]', "", "own temperature"),
    ],
    "regenerator_context": [
        r"""def regenerator_context(question, docs, lessons):
    return grounded_prompt("\nLesson: ".join([question, *lessons]), docs, GROUNDED_EXAMPLES)""",
        ("messages[-1]", "messages[0]", "rule must stay"),
        ('["content"] +=', '["content"] =', "after the question"),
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
    "paired_difference": [
        """def paired_difference(before, after):
    changes = [new - old for old, new in zip(before, after, strict=True)]
    if not changes:
        raise ValueError
    up, down = changes.count(1), changes.count(-1)
    return Difference(up, down, sum(changes) / len(changes), *paired_interval(up, down, len(changes)))""",
        ("zip(before, after)", "zip(after, before)", "wrong way round"),
        ("/ len(before)", "/ (fixed + broken)", "all the questions"),
        (" or len(before) != len(after)", "", "cannot be paired"),
    ],
}
