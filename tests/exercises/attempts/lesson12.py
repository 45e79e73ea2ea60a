ATTEMPTS = {
    "make_arms": [
        """def make_arms(generate, verify, judge, reflect, redesigned, attempts):
    rows = {
        "first try": (generate, no_check, no_lesson, 1),
        "plain retry": (generate, verify, no_lesson, attempts),
        "self-critique": (generate, judge, reflect, attempts),
        "verifier's message": (generate, verify, repeat_flaws, attempts),
        "Reflexion": (generate, verify, reflect, attempts),
        "no loop": (redesigned, no_check, no_lesson, 1),
        "loop on top": (redesigned, verify, reflect, attempts),
    }
    keys = "generate", "evaluate", "reflect", "max_iterations"
    return {name: dict(zip(keys, row)) for name, row in rows.items()}""",
        ('"evaluate": no_check', '"evaluate": verify', "use no_check"),
        ('reflexion | {"reflect": no_lesson}', 'once | {"max_iterations": attempts}', "nothing but the lesson"),
        ('"no loop": once', '"no loop": reflexion', "is the first try"),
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
    "chance_by_luck": [
        """def chance_by_luck(fixed, broken):
    import random
    coins, changed = random.Random(0), fixed + broken
    gaps = [abs(2 * coins.getrandbits(changed).bit_count() - changed) for _ in range(20_000)]
    return sum(gap >= abs(fixed - broken) for gap in gaps) / len(gaps)""",
        ("abs(2 * heads - changed)", "2 * heads - changed", "one direction"),
        (">= abs(", "> abs(", "exactly as uneven"),
        (">= abs(", "== abs(", "at least as uneven"),
    ],
}
