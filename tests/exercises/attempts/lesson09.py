ATTEMPTS = {
    "grade_answer": [
        """def grade_answer(question, answer, expected):
    key = f"{expected}".strip()
    if key == "":
        return declines(question, answer)
    same = len({text.strip().removesuffix(".").casefold() for text in (answer, key)}) == 1
    if same or is_refusal(answer):
        return same
    if verdict := judge_by_key(question, answer, key):
        return verdict.score >= 8
    raise NoScore(question)""",
        (">= 8", "> 8", "8 is a pass"),
        ("if is_refusal(answer)", "if False", "code could have told"),
        ("if verdict is None", "if False", "has no score"),
    ],
    "write_judge": [
        r"""def write_judge():
    shown = "Tea: It is hot.\n\nQuestion: Is tea hot?\n\nAnswer: "
    verdicts = {"Yes.": '{"flaws": [], "score": 9}', "No.": '{"flaws": ["it is hot"], "score": 1}'}
    rule = "List the flaws, and give a score out of 10, in JSON."
    return rule, [(shown + answer, verdict) for answer, verdict in verdicts.items()]""",
        ("one line of JSON", "one line", "by those names"),
        ("rule, []", r"""rule, [("Q\nAnswer: A", "Good")]""", "cannot read"),
        ("rule, []", r"""rule, [("Q\nAnswer: A", '{"score": 10}')]""", "Show both"),
    ],
    "evaluator_context": [
        r"""def evaluator_context(question, answer, notes, examples=(), rule=JUDGE_RULE):
    messages = grounded_prompt(question, notes, examples, rule)
    messages[-1]["content"] += "\n\nAnswer: " + answer
    return messages""",
        ('"content": rule', '"content": GROUNDING_RULE', "its own instruction"),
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
    "chance_of_yes": [
        """def chance_of_yes(tokens):
    spellings = [token for token in tokens if token.upper().split() == ["YES"]]
    return float(np.exp([tokens[token] for token in spellings]).sum())""",
        ("math.exp(score)", "score", "is a logarithm"),
        (".strip()", "", "Each spelling"),
        (' == "yes"', '.startswith("yes")', "whole word"),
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
}
