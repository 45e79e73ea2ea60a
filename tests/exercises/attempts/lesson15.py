ATTEMPTS = {
    "gate_answer": [
        """def gate_answer(question, run, sources, min_confidence):
    chance = round(confidence_in(question, run), 2) if sources else 0
    doubts = list(verify_run(question, run).flaws)
    if chance < min_confidence or not sources:
        doubts.append("I am not sure." if sources else "I found no source.")
    return chance, doubts""",
        ("if not sources", "if False", "do not ask the judge"),
        ("verify_run(question, run).flaws", "[]", "found a flaw"),
        ("[*doubts, ", "[", "whatever else"),
    ],
    "sources_of": [
        """def sources_of(run, passages):
    if run.answer is None or is_refusal(run.answer):
        return []
    def source(sentence):
        for passage in passages:
            if is_quoted(sentence, [full_text(passage)]):
                return passage["id"]
        return (cite(sentence, passages) or [None])[0]
    wanted = [source(sentence) for sentence in quotations(run) or [run.answer]]
    return [passage for passage in passages if passage["id"] in wanted]""",
        ("ids.add(holders[0])", "ids.update(holders)", "Only the first counts"),
        ("[full_text(passage)]", '[passage["text"]]', "full_text"),
        ("or [run.answer]", "+ [run.answer]", "only if nothing was quoted"),
        ("cite(sentence, passages)", "None", "ask cite"),
        (" or is_refusal(run.answer)", "", "A refusal has no sources"),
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
