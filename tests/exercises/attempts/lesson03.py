ATTEMPTS = {
    "dot": [
        "def dot(a, b):\n    return sum(x * y for x, y in zip(a, b, strict=True))",
        ("total +=", "total =", "only the last product"),
        ("len(a) != len(b)", "False", "lengths differ"),
        ("return float(total)", "return float(np.dot(a, b))", "write the loop yourself"),
    ],
    "normalize": [
        """def normalize(vector):
    if not any(vector):
        raise ValueError
    return np.array(vector) / np.linalg.norm(vector)""",
        ("math.sqrt(", "(", "square root"),
        ("math.sqrt(dot(vector, vector))", "sum(vector)", "sum of the numbers"),
        ("length == 0", "False", "Raise ValueError first"),
    ],
    "semantic_search": [
        """def semantic_search(query, corpus):
    return sorted(((dot(embed(query), v), t) for t, v in zip(corpus, embed(corpus))), reverse=True)""",
        ("-round(", "round(", "lowest score is first"),
        ("sorted(pairs, key=lambda pair: -round(pair[0], 5))", "[p[::-1] for p in pairs]", "score comes first"),
    ],
    "index_documents": [
        "def index_documents(docs):\n    return [(doc, embed(full_text(doc))) for doc in docs]",
        ("[full_text(doc) for", '[doc["text"] for', "title was not embedded"),
        ("zip(docs, ", 'zip([doc["text"] for doc in docs], ', "whole document"),
    ],
    "retrieve": [
        """import heapq
def retrieve(query, index, top_k=2):
    vector = embed([query])[0]
    return heapq.nlargest(top_k, (Hit(vector @ v, d) for d, v in index), key=lambda hit: hit.score)""",
        ("[:top_k]", "", "every document"),
        ("dot(query_vector,", "dot(embed(query),", "query once"),
        ("best_first(hits)", "sorted(hits, reverse=True)", "compare the dicts"),
    ],
    "hybrid_search": [
        """def hybrid_search(query, keyword_index, vector_index, top_k=2, weight=0.01):
    totals = Counter()
    for hit in retrieve(query, vector_index, 10**6):
        totals[hit.doc["id"]] += hit.score
    for hit in bm25_search(query, keyword_index, 10**6):
        totals[hit.doc["id"]] += weight * hit.score
    return best_first([Hit(totals[doc["id"]], doc) for doc, _ in vector_index])[:top_k]""",
        ('.get(doc["id"], 0)', '[doc["id"]]', "count as 0"),
        ("weight * ", "", "full size"),
        ("= len(vector_index)", "= top_k", "cut only at the end"),
        (", everything)", ")", "only two hits"),
    ],
}
