ATTEMPTS = {
    "kmeans": [
        """def kmeans(vectors, k, rounds=10):
    if k < 1 or k > len(vectors):
        raise ValueError("k is out of range")
    centres = list(vectors[:k])
    for _ in range(rounds):
        members = {}
        for vector, group in zip(vectors, nearest_centres(vectors, np.array(centres))):
            members.setdefault(group, []).append(vector)
        centres = [centre_of(members[n]) if n in members else old for n, old in enumerate(centres)]
    return np.array(centres)""",
        (".copy()", "", "caller's vectors"),
        ("centre_of(members)", "members.mean(axis=0)", "plain average"),
        ("len(members) > 0", "True", "is empty"),
        ("nearest_centres(vectors, centres)", "nearest_centres(vectors, vectors[:k])", "afresh"),
    ],
    "build_ivf": [
        """def build_ivf(vectors, centres):
    index, groups = IVFIndex(centres, [], []), nearest_centres(vectors, centres)
    for number in range(len(centres)):
        index.rows.append(np.arange(len(vectors))[groups == number])
        index.vectors.append(vectors[groups == number])
    return index""",
        ("np.flatnonzero(groups == group)", "groups == group", "Trues and Falses"),
        ("range(len(centres))", "sorted(set(groups))", "keep its place"),
        ("vectors[own]", "vectors", "its own members"),
    ],
    "ivf_search": [
        """def ivf_search(query, index, top_k=10, probes=1):
    pairs = []
    for group in np.argsort(index.centres @ query)[::-1][:probes]:
        pairs += zip(index.vectors[group] @ query, index.rows[group])
    return [row for score, row in sorted(pairs, reverse=True)[:top_k]]""",
        ("rows[highest(scores, top_k)]", "highest(scores, top_k)", "places within the group"),
        ("index.centres, probes", "index.centres, 99", "searched them all"),
        ("index.centres, probes", "index.centres, 1", "one group"),
    ],
    "rerank": [
        """def rerank(query, hits, top_k=3):
    docs = [doc for _, doc in hits]
    scores = relevance(query, list(map(full_text, docs)))
    return [Hit(scores[n], docs[n]) for n in sorted(range(len(docs)), key=lambda n: -scores[n])][:top_k]""",
        ("Hit(score, hit.doc)", "hit", "old order"),
        ("Hit(score, hit.doc)", "Hit(score + hit.score, hit.doc)", "score alone"),
        ("zip(scores, hits)", "zip(scores, hits[:top_k])", "cut the list before"),
        ("full_text(hit.doc)", 'hit.doc["text"]', "title counts"),
    ],
}
