ATTEMPTS = {
    "tokenize": [
        """from itertools import groupby
def tokenize(text):
    return ["".join(run) for is_word, run in groupby(standard_form(text), is_word_character) if is_word]""",
        ("in standard_form(text)", "in text", "capitals"),
        ("if is_word_character(character)", 'if character != " "', "Punctuation"),
        ("if is_word_character(character)", "if character.isalnum()", "vowel signs"),
        ("in standard_form(text)", "in text.lower()", "two characters"),
    ],
    "find_relevant_docs": [
        """def find_relevant_docs(question, docs):
    scores = [sum(Counter(tokenize(full_text(d)))[w] for w in set(tokenize(question))) for d in docs]
    return [docs[scores.index(max(scores))]] if any(scores) else []""",
        ("score > best_score", "score >= best_score", "0 must never win"),
        ("in tokenize(full_text(doc))", "in set(tokenize(full_text(doc)))", "Repeats count"),
        ("tokenize(full_text(doc))", 'tokenize(doc["text"])', "in the title"),
        ("= [doc], score", "= doc, score", "shape"),
    ],
    "idf": [
        "def idf(containing, total):\n    return np.log(total + 1) - np.log(containing + 0.5)",
        ("math.log(", "math.log10(", "base 10"),
        ("math.log(", "-math.log(", "upside down"),
        ("math.log(", "(", "Take its logarithm"),
    ],
    "bm25_search": [
        """def bm25_search(query, index, top_k=2):
    scores = [
        sum(index.rarity.get(t, 0) * saturate(index.counts[i][t], index.lengths[i]) for t in terms(query))
        for i in range(len(index.docs))
    ]
    order = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)
    return [Hit(scores[i], index.docs[i]) for i in order if scores[i]][:top_k]""",
        ("score > 0", "score >= 0", "earned nothing"),
        ("index.rarity[term] * ", "", "rarity is missing"),
        ("= terms(query)", "= tokenize(query)", "through terms"),
        ("if term in counts", "if True", "no rarity"),
        ("best_first(hits)", "hits", "does the sorting"),
    ],
    "hit_rate": [
        "def hit_rate(ranks, k):\n    return sum(rank in range(1, k + 1) for rank in ranks) / max(len(ranks), 1)",
        ("rank <= k", "rank < k", "exactly k"),
        ("rank is not None and ", "", "cannot be compared"),
        ("/ len(ranks)", "/ len([rank for rank in ranks if rank])", "out of the total"),
    ],
    "mean_reciprocal_rank": [
        "def mean_reciprocal_rank(ranks):\n    return np.mean([1 / r if r else 0 for r in ranks] or [0])",
        ("/ len(ranks)", "/ len([rank for rank in ranks if rank])", "still counts"),
        (" if ranks else 0.0", "", "nothing to divide by"),
    ],
}
