ATTEMPTS = {
    "reasons_to_wake": [
        """def reasons_to_wake(good, tonight):
    alarms = {
        "Unfinished.": not tonight["complete"],
        "Errors.": any(result["error"] for result in tonight["results"]),
        "The score fell.": tonight["correct"] < good["correct"] - 5,
    }
    return [reason for reason, rings in alarms.items() if rings]""",
        ("change.broken > change.fixed and ", "", "good news"),
        (" and chance_by_luck(change.fixed, change.broken) < 0.05", "", "Allow for luck"),
        ("if errors else", "if False else", "out of order"),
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
}
