ATTEMPTS = {
    "softmax": [
        """def softmax(scores, temperature=1.0):
    top = max(scores) / temperature
    log_total = top + math.log(sum(math.e ** (score / temperature - top) for score in scores))
    return [math.exp(score / temperature - log_total) for score in scores]""",
        ("weight / sum(weights)", "weight", "Divide each by their sum"),
        ("best) / temperature", "best) * temperature", "You multiplied"),
        ("= max(scores)", "= 0", "came out as 0"),
        ("= max(scores)", "= min(scores)", "too large"),
    ],
    "honest_ask": [
        """def honest_ask(question):
    reply = ask_alone(question)
    return REFUSAL if any(hedge in reply.casefold() for hedge in HEDGES) else reply""",
        ("reply.lower()", "reply", "capital letters"),
        ("\n    return reply", "\n        return reply", "before it has tried them all"),
        ("return reply", "return ask_alone(question)", "more often"),
    ],
    "build_prompt": [
        r"""def build_prompt(question, docs):
    prompt = ""
    for doc in docs:
        prompt += doc["title"] + ": " + doc["text"] + "\n\n"
    return prompt + "Question: " + question""",
        ("{doc['title']}: ", "", "titles are missing"),
        ("parts.append(", "parts.insert(0, ", "question goes last"),
        ("{doc['text']}", "{doc}", "whole dict"),
    ],
    "prompt_cost": [
        "def prompt_cost(d, w, t, dollars_per_million):\n"
        "    n = int(d * w * t + 0.5)\n    return (n, n / 1e6 * dollars_per_million)",
        (" / 1_000_000", "", "for a million tokens"),
        ("round(", "int(", "cuts the fraction"),
    ],
}
