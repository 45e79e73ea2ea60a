ATTEMPTS = {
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
