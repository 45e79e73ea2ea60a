ATTEMPTS = {
    "failure_cause": [
        """def failure_cause(item, run):
    seen = " ".join(step.result for step in run.steps if step.result)
    if not item["expected"]:
        return "guess"
    if item["evidence"] not in seen:
        return "search"
    return "loop" if run.answer is None else "timid" if refuses(run) else "reading"
""",
        ('(step.result or "")', "step.result", "has no result"),
        ("for step in run.steps)", "for step in run.steps[:1])", "Any step"),
        ("    if not any(", "    if not refuses(run) and not any(", "search failed first"),
        ('item["expected"] == ""', "False", "should refuse"),
    ],
    "in_force": [
        r"""def in_force(docs):
    return [doc for doc in docs if not re.search(r"(?i)\((superseded|withdrawn|draft)\)$", doc["title"])]""",
        (".lower()", "", "any capitals"),
        ('"(draft)"', '")"', "not every bracket"),
        ("if not doc", 'if "superseded" not in doc["text"] and not doc', "not in the text"),
    ],
    "search_docs": [
        r"""def search_docs(query, library, threshold=0.35):
    if all(hit.score < threshold for hit in retrieve(query, library.vector_index)):
        return NOTHING_FOUND
    return "\n".join([full_text(doc) for _, doc in hybrid_search(query, *library)])""",
        ("full_text(hit.doc)", 'hit.doc["text"]', "titles are missing"),
        ("retrieve(query, library.vector_index,", "hybrid_search(query, *library,", "not the hybrid score"),
        ("not nearest or ", "", "no first hit"),
    ],
    "rag_agent": [
        """from functools import partial
def rag_agent(question, library, tools=TOOLS, rule=AGENT_RULE, examples=DOCUMENT_EXAMPLES, **settings):
    settings.update(rule=rule, examples=examples)
    return run_agent(question, tools=dict(search_docs=partial(search_docs, library=library)) | tools, **settings)""",
        ('"search_docs": search,', '"search_docs": search_docs,', "without a library"),
        ("search_docs(query,", "search_docs(question,", "its own input"),
        (", **tools}", "}", "keep the other tools"),
        (", **settings)", ")", "never reached"),
        ("rule=rule, examples=examples, ", "", "never searches"),
    ],
    "evaluate_system": [
        """def evaluate_system(system, questions):
    def one(item):
        try:
            answer = system(item["question"])
            return Result(item, answer, bool(answer) and is_correct(answer, item["expected"]))
        except Exception as error:
            return Result(item, answer=None, correct=False, error=f"{error}")
    return list(map(one, questions))""",
        ('system(item["question"])', "system(item)", "answer key"),
        ("except Exception", "except KeyError", "ended the whole run"),
        ("answer is not None and ", "", "not an error"),
    ],
    "wilson_interval": [
        """def wilson_interval(correct, total, z=1.96):
    if not total:
        return 0, 1
    half = z * (correct * (total - correct) / total + z * z / 4) ** 0.5
    return tuple((correct + z * z / 2 + sign * half) / (total + z * z) for sign in (-1, 1))""",
        (") / scale)", "))", "divided by the scale"),
        ("total == 0", "False", "before you divide"),
    ],
}
