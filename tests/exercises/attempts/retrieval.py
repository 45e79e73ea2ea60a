"""Lessons 00 to 04."""

ATTEMPTS = {
    "make_message": [
        "def make_message(role, text):\n    return dict(content=text.lstrip().rstrip(), role=role)",
        ('"content": text', '"text": text', 'its key is "content"'),
        (".strip()", "", "spaces or a newline"),
        ("return {", "message = {", "returned None"),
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
    "chunk_document": [
        """def chunk_document(text, chunk_size, overlap):
    if overlap < 0 or overlap >= chunk_size:
        raise ValueError("bad sizes")
    words, chunks = text.split(), []
    while len(words) > chunk_size:
        chunks.append(" ".join(words[:chunk_size]))
        words = words[chunk_size - overlap :]
    return chunks + [" ".join(words)] if words else chunks""",
        ("break", "pass", "nothing new"),
        ("chunk_size - overlap)", "chunk_size)", "do not overlap"),
        ("not 0 <= overlap < chunk_size", "False", "make no sense"),
    ],
    "chunk_corpus": [
        """def chunk_corpus(docs, chunker):
    return [
        dict(doc, id=doc["id"] + "#" + str(n), source=doc["id"], text=text)
        for doc in docs
        for n, text in enumerate(chunker(doc["text"]))
    ]""",
        ("{number}", "{len(chunks)}", "from 0 again"),
        ('"source": doc["id"], ', "", "cannot be cited"),
    ],
    "chunk_by_sentence": [
        """def chunk_by_sentence(text, max_words=20):
    groups = [[]]
    for sentence in split_sentences(text):
        if len(groups[-1] + sentence.split()) > max_words:
            groups.append([])
        groups[-1] += sentence.split()
    return [" ".join(group) for group in groups if group]""",
        ("<= max_words", "< max_words", "still fit"),
        (" + count_words(sentence) <=", " <=", "only if the chunk then has"),
    ],
}
