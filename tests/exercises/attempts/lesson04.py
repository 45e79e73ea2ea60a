ATTEMPTS = {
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
