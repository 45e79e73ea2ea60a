ATTEMPTS = {
    "invented_inputs": [
        """def invented_inputs(question, run):
    sums, flaws = workings(run), []
    for place, (text, _) in enumerate(sums):
        told = [question, *passages_seen(run), *(result for _, result in sums[:place])]
        known = {number for each in told for number in numbers_in(each)}
        flaws += [f"It calculated with {n:g}, which no search found." for n in numbers_in(text) if n not in known]
    return flaws""",
        ("[question, *passages_seen(run)]", "[question]", "in a passage"),
        (r'known += numbers_in(f"{text}\n{result}")', "pass", "first one's result"),
        ("*passages_seen(run)]", "*evidence_of(question, run)]", "not yet come back"),
    ],
    "verify_run": [
        """def verify_run(question, run):
    tools = [getattr(step.action, "name", None) for step in run.steps]
    hopeless = {
        NO_ANSWER: (run.answer or "EVIDENCE:").startswith("EVIDENCE:"),
        NO_SEARCH: "search_docs" not in tools,
        NO_PASSAGES: not (passages_seen(run) or refuses(run)),
    }
    for flaw, applies in hopeless.items():
        if applies:
            return Verdict(1, [flaw])
    found = [
        *invented_inputs(question, run),
        *ignored_results(run),
        *unused_quantities(question, run),
        *verify_evidence(run.answer, evidence_of(question, run)).flaws,
        *misquotations(run),
    ]
    return verdict_from([] if refuses(run) else found)""",
        ("if refuses(run)", "if False", "just what we want"),
        ("    if not any(", "    if not refuses(run) and not any(", "without looking"),
        (" + misquotations(run)", "", "Call misquotations"),
        ("isinstance(action, ToolCall) and ", "", "has no name"),
    ],
    "verify_schema": [
        """def verify_schema(reply, schema):
    value = find_json(reply)
    flaws = schema_flaws(value, schema) if isinstance(value, dict) else ["The reply must be one JSON object."]
    return verdict_from(flaws)""",
        ("found is None", "not found", "still an object"),
        ("found is None", "False", "no JSON in it passed"),
    ],
    "is_quoted": [
        r"""def is_quoted(sentence, passages):
    def words(text):
        return list(filter(None, (word.strip("*()'.,;:!?" + '"') for word in text.lower().split())))
    wanted = words(sentence)
    runs = [found[n : n + len(wanted)] for found in map(words, passages) for n in range(len(found))]
    return wanted != [] and wanted in runs""",
        ('f" {wanted} " in', "wanted in", "match whole"),
        ("text.lower()", "text", "Capitals"),
        ("bool(wanted) and ", "", "no words"),
        ("in passages)", 'in [" ".join(passages)])', "one passage"),
    ],
    "verify_evidence": [
        """def verify_evidence(answer, evidence):
    known = numbers_in(" ; ".join(evidence))
    return verdict_from([f"Where is {n:g} from?" for n in set(numbers_in(answer)) if not follows_from(n, known)])""",
        ("not follows_from(number, known)", "number not in known", "4 times 180"),
        ("not follows_from(number, known)", 'f"{number:g}" not in " ".join(evidence)', "another number"),
        ("dict.fromkeys(numbers_in(answer))", "numbers_in(answer)", "reported twice"),
    ],
    "missing_facts": [
        """def missing_facts(facts, passages):
    best = {fact: max(relevance(fact, passages), default=0) for fact in facts}
    return [fact for fact in facts if best[fact] <= 0]""",
        ("if not any", "if any", "not those that were found"),
        ("score > 0", "score >= 0", "exactly 0"),
        ("not any(", "not all(", "only one passage"),
    ],
    "needless_refusal": [
        r"""def needless_refusal(facts, search):
    results = [search(fact).replace(NOTHING_FOUND, "").splitlines() for fact in facts]
    return not any(missing_facts([fact], passages) for fact, passages in zip(facts, results))""",
        (" or missing_facts([fact], found.splitlines())", "", "does not give the fact"),
        ("in facts:", "in facts[:1]:", "One fact of the two"),
        ("found == NOTHING_FOUND or ", "", "is a message"),
    ],
    "count_errors": [
        """def count_errors(verdicts, correct, threshold=8):
    pairs = Counter((bool(v and v.score >= threshold), c) for v, c in zip(verdicts, correct))
    return pairs[True, False], pairs[False, True]""",
        ("return false_passes, false_alarms", "return false_alarms, false_passes", "wrong way round"),
        (">= threshold", "> threshold", "exactly 8"),
        ("verdict is not None and ", "", "no pass"),
    ],
}
