"""Lesson 04: how big is a piece of knowledge?"""

from groundup.checks.spec import Case, Exercise, Raises, when

CHUNK_DOCUMENT = Exercise(
    "chunk_document",
    hints=[
        'Work on words = text.split(). One chunk is " ".join(words[start : start + chunk_size]).',
        "Each chunk starts chunk_size - overlap words after the one before. range() takes a step as a third argument.",
        "After you store a chunk, leave the loop with `break` if that chunk reached the last word.",
    ],
    cases=[
        Case(
            'chunk_document("a b c d", chunk_size=2, overlap=0)',
            ["a b", "c d"],
            "Sizes count words, not characters.",
            [([["a", "b"], ["c", "d"]], "Each chunk should be a string. Join its words with spaces.")],
        ),
        Case(
            'chunk_document("a b c d e", chunk_size=2, overlap=0)',
            ["a b", "c d", "e"],
            "The last chunk may be shorter, but no word may be lost.",
        ),
        Case(
            'chunk_document("a b c d e f", chunk_size=4, overlap=2)',
            ["a b c d", "c d e f"],
            "Each chunk should begin with the last two words of the one before.",
            [
                (
                    ["a b c d", "c d e f", "e f"],
                    "Your last chunk holds nothing new. When has the loop seen every word?",
                ),
                (["a b c d", "e f"], "Your chunks do not overlap. How far should the start move each time?"),
            ],
        ),
        Case(
            r'chunk_document("a  b\nc d e f", chunk_size=4, overlap=1)',
            ["a b c d", "d e f"],
            "The start moves by chunk_size - overlap. Split with .split(), which handles any spacing.",
        ),
        Case('chunk_document("a", chunk_size=4, overlap=2)', ["a"], "Even a text shorter than the overlap is a chunk."),
        Case('chunk_document("", chunk_size=4, overlap=2)', [], "A text with no words has no chunks."),
        *(
            Case(
                f'chunk_document("a b c", chunk_size={size}, overlap={overlap})',
                Raises(ValueError),
                "These sizes make no sense. Begin by checking that 0 <= overlap < chunk_size.",
            )
            for size, overlap in [(2, 2), (2, 3), (2, -1), (0, 0)]
        ),
    ],
)

CHUNK_CORPUS = Exercise(
    "chunk_corpus",
    hints=[
        'Use two loops: one over the documents, and inside it one over chunker(doc["text"]).',
        "`for number, text in enumerate(pieces):` counts from 0 as it goes.",
        "An id is f\"{doc['id']}#{number}\". Make a new dict with four keys for each piece.",
    ],
    cases=[
        Case(
            "chunk_corpus(docs, str.split)",
            [{"id": "a#0", "source": "a", "title": "Pets", "text": "cat"}],
            "A piece is a new dict with four keys: id, source, title and text.",
            [
                (when(lambda got: "source" not in got[0].keys()), "Without its source, a piece cannot be cited."),  # noqa: SIM118
                (when(lambda got: isinstance(got[0], list)), "Return one flat list, not a list for each document."),
            ],
            setup='docs = make_docs("Pets: cat")',
        ),
        Case(
            "chunk_corpus(docs, str.split)",
            [("a#0", "cat"), ("a#1", "cat"), ("b#0", "fish")],
            "Every piece should be there, in order, with a number of its own even if its text is a repeat.",
            [(when(lambda got: got[2][0] == "b#2"), "The count should start from 0 again in each document.")],
            setup='docs = make_docs("cat cat", "fish")',
            look='[(chunk["id"], chunk["text"]) for chunk in result]',
        ),
        Case(
            "chunk_corpus(docs, lambda text: [text.upper()])",
            ("CAT DOG", [{"id": "a", "title": "", "text": "cat dog"}]),
            "Cut with the chunker that you are given, and leave the original documents unchanged.",
            setup='docs = make_docs("cat dog")',
            look='result[0]["text"], docs',
            about="the first piece's text, and the documents after the call",
        ),
    ],
)

CHUNK_BY_SENTENCE = Exercise(
    "chunk_by_sentence",
    hints=[
        "Loop over split_sentences(text). count_words(sentence) is a sentence's length in words.",
        "For each sentence ask: is there a last chunk, and would this still fit in it?",
        'If so, chunks[-1] += " " + sentence. If not, the sentence starts a new chunk.',
    ],
    cases=[
        Case(
            'chunk_by_sentence("Cats purr.", max_words=4)',
            ["Cats purr."],
            "One short sentence is one chunk.",
            [([], "The chunk that you were still filling when the loop ended was never stored.")],
        ),
        Case(
            'chunk_by_sentence("Cats purr. Dogs bark. Fish swim.", max_words=4)',
            ["Cats purr. Dogs bark.", "Fish swim."],
            "Add a sentence only if the chunk then has at most max_words words. Join with one space.",
            [(["Cats purr.", "Dogs bark.", "Fish swim."], "Exactly max_words words still fit. Count words, with <=.")],
        ),
        Case(
            'chunk_by_sentence("Cats purr all day. Dogs bark.", max_words=3)',
            ["Cats purr all day.", "Dogs bark."],
            "A sentence that is too long stays whole, in a chunk by itself.",
            [(when(lambda got: "" in got), "An empty chunk got in, just before the sentence that was too long.")],
        ),
        Case(
            'chunk_by_sentence("It is $0.62 a mile. Go. Now. Run. Fast. Yes. No.", max_words=5)',
            ["It is $0.62 a mile.", "Go. Now. Run. Fast. Yes.", "No."],
            "Use split_sentences, since not every period ends one. Count afresh for each new chunk.",
        ),
        Case('chunk_by_sentence("")', [], "A text with no sentences has no chunks."),
    ],
)

EXERCISES = [CHUNK_DOCUMENT, CHUNK_CORPUS, CHUNK_BY_SENTENCE]
