ATTEMPTS = {
    "auroc": [
        """def auroc(scores, marks):
    right, wrong = marks.count(True), marks.count(False)
    if right * wrong == 0:
        raise ValueError
    ordered = sorted(scores)
    ranks = [ordered.index(score) + (ordered.count(score) + 1) / 2 for score, mark in zip(scores, marks) if mark]
    return (sum(ranks) - right * (right + 1) / 2) / (right * wrong)""",
        ("right > wrong", "right < wrong", "wrong way round"),
        (" + (right == wrong) / 2", "", "tie counts as half"),
    ],
    "nudge_weights": [
        """def nudge_weights(weights, signals, marks, rate):
    rows = [(own | {"bias": 1}, int(mark) - chance_right(own, weights)) for own, mark in zip(signals, marks)]
    pulls = {name: [own[name] * surprise for own, surprise in rows] for name in weights}
    return {name: weights[name] + rate * sum(pulls[name]) / len(rows) for name in weights}""",
        ("] += rate", "] -= rate", "wrong way"),
        (" / len(marks)", "", "sum of the pulls"),
        ("chance_right(own, weights)", "chance_right(own, moved)", "from the old weights"),
    ],
    "reliability": [
        """def reliability(chances, marks, bins):
    found = []
    for number in range(bins):
        low, high = number / bins, (number + 1) / bins
        inside = [place for place, chance in enumerate(chances) if low <= chance < high or chance == high == 1]
        if inside:
            mean = sum(chances[place] for place in inside) / len(inside)
            found.append(Bin(mean, sum(marks[place] for place in inside), len(inside)))
    return found""",
        ("min(int(chance * bins), bins - 1)", "int(chance * bins)", "past the last range"),
        ("        if group\n", "", "empty bin"),
    ],
    "risk_coverage": [
        """def risk_coverage(chances, marks):
    points, wrong = {}, 0
    for count, (chance, mark) in enumerate(sorted(zip(chances, marks), reverse=True), start=1):
        wrong += not mark
        points[chance] = CurvePoint(chance, count / len(marks), wrong / count)
    return list(points.values())""",
        ("chance >= threshold", "chance > threshold", "threshold or more"),
        ("/ len(passed))", "/ len(marks))", "not of all"),
        ("set(chances)", "chances", "one point"),
    ],
    "threshold_for": [
        "def threshold_for(cost):\n    return 1 - 1 / (cost + 1)",
        ("cost / (1", "1 / (1", "chance of being wrong"),
        ("(1 + cost)", "2", "Three right answers"),
    ],
}
