"""Lesson 16: a million documents."""

from groundup.checks.spec import Case, Exercise, Raises, when

NUMPY = "import numpy as np\n"
THREE = NUMPY + "vectors = np.array([[1, 0], [0, 1], [0.8, 0.6]])"
FOUR = NUMPY + "vectors = np.array([[1, 0], [0.8, 0.6], [0, 1], [-0.6, 0.8]])"
ONE_ROUND = [[1.0, 0.0], [0.083045, 0.996546]]

KMEANS = Exercise(
    "kmeans",
    hints=[
        "vectors[:k].copy() is the start. Then a loop over the rounds, and inside it a loop over range(k).",
        "At the top of each round, groups = nearest_centres(vectors, centres).",
        "vectors[groups == group] is one group's members. If there are any, set centres[group] from them.",
    ],
    cases=[
        Case(
            "kmeans(vectors, 2, rounds=1)",
            [[0.948683, 0.316228], [0.0, 1.0]],
            "The first and the last vector are nearest to centre 0, so it should move to between them.",
            [
                ([[0.9, 0.3], [0.0, 1.0]], "That is the plain average. centre_of also stretches it to length 1."),
                ([[1.0, 0.0], [0.0, 1.0]], "The centres have not moved. Store each new one in its row."),
            ],
            setup=THREE,
        ),
        Case(
            "kmeans(vectors, 2, rounds=1)",
            [[1.0, 0.0], [0.0, 1.0], [0.8, 0.6]],
            "You changed the caller's vectors. A slice of an array shares its numbers, so .copy() it.",
            setup=THREE,
            look="vectors",
            about="`vectors`, after the call",
        ),
        Case(
            "kmeans(vectors, 2)",
            (2, 2),
            "Return one matrix. np.array(rows) makes one from a list.",
            setup=THREE,
            look="result.shape",
        ),
        Case("kmeans(vectors, 2, rounds=1)", ONE_ROUND, "Do exactly as many rounds as you are asked for.", setup=FOUR),
        Case(
            "kmeans(vectors, 2, rounds=2)",
            [[0.948683, 0.316228], [-0.316228, 0.948683]],
            "In the second round, the second vector should change groups.",
            [(ONE_ROUND, "That is the result of one round. Find the nearest centres afresh in every round.")],
            setup=FOUR,
        ),
        Case(
            "kmeans(vectors, 2)",
            [[0.6, 0.8], [0.6, 0.8]],
            "Both vectors go to centre 0. Centre 1 has no members, so leave it where it is.",
            [(Raises(ValueError, "no members"), "One group is empty. Test len(members) before you move its centre.")],
            setup=NUMPY + "vectors = np.array([[0.6, 0.8], [0.6, 0.8]])",
        ),
        Case("kmeans(vectors, 4)", Raises(ValueError), "Three vectors cannot start four centres.", setup=THREE),
        Case("kmeans(vectors, -1)", Raises(ValueError), "k must be at least 1.", setup=THREE),
        Case(
            "kmeans(vectors, 1)",
            [[0.747409, 0.664364]],
            "k may be 1, and then the one centre is that of them all.",
            setup=THREE,
        ),
        Case(
            "kmeans(vectors, 3, rounds=1)",
            [[1.0, 0.0], [0.8, 0.6], [-0.316228, 0.948683]],
            "Start with k centres, and move all k of them.",
            setup=FOUR,
        ),
        Case(
            "kmeans(vectors, 2, rounds=1)",
            [[1.0, 0.0], [0.0, 1.0]],
            "A centre with one member moves too, to that member's centre_of, which has length 1.",
            setup=NUMPY + "vectors = np.array([[2.0, 0], [0, 2]])",
        ),
        Case(
            "kmeans(vectors, 0, rounds=0)",
            Raises(ValueError),
            "0 is too few centres. Check k before anything else.",
            setup=THREE,
        ),
    ],
)

TWO_CENTRES = THREE + "\ncentres = np.array([[1.0, 0], [0, 1]])"
ONE_IS_EMPTY = THREE + "\ncentres = np.array([[1.0, 0], [-1, 0], [0, 1]])"

BUILD_IVF = Exercise(
    "build_ivf",
    hints=[
        "nearest_centres(vectors, centres) gives each vector's group.",
        "np.flatnonzero(groups == group) is one group's row numbers. Make a list of those, for every centre.",
        "vectors[rows] is the matrix of those rows. Return IVFIndex(centres, the one list, the other).",
    ],
    cases=[
        Case(
            "build_ivf(vectors, centres)",
            [[0, 2], [1]],
            "Return an IVFIndex. Its rows has an array of row numbers for each centre.",
            [([[True, False, True], [False, True, False]], "np.flatnonzero turns Trues and Falses into row numbers.")],
            setup=TWO_CENTRES,
            look="result.rows",
        ),
        Case(
            "build_ivf(vectors, centres)",
            [[[1.0, 0.0], [0.8, 0.6]], [[0.0, 1.0]]],
            "Each group needs a matrix of its own members, in the order of its row numbers.",
            setup=TWO_CENTRES,
            look="result.vectors",
        ),
        Case(
            "build_ivf(vectors, centres)",
            [[1.0, 0.0], [0.0, 1.0]],
            "Keep the centres that you were given. kmeans has already been run.",
            setup=TWO_CENTRES,
            look="result.centres",
        ),
        Case(
            "build_ivf(vectors, centres)",
            [(2, 2), (0, 2), (1, 2)],
            "No vector is nearest to centre 1. Its group must keep its place, as a matrix with no rows.",
            setup=ONE_IS_EMPTY,
            look="[members.shape for members in result.vectors]",
        ),
        Case(
            "build_ivf(vectors, centres)",
            ["i", "i", "i"],
            'Row numbers are arrays of integers (kind "i"), even when there are none. np.flatnonzero sees to that.',
            setup=ONE_IS_EMPTY,
            look="[np.asarray(own).dtype.kind for own in result.rows]",
            about="the kind of number in each group's rows",
        ),
    ],
)

INDEX = (
    NUMPY + "vectors = np.array([[0.28, 0.96], [1, 0], [0.8, 0.6], [0, 1], [0.96, -0.28]])\n"
    "index = build_ivf(vectors, centres=np.array([[-1, 0], [0.6, 0.8], [1, 0]]))\n"
    "# Its rows are [], [0, 2, 3] and [1, 4]."
)

IVF_SEARCH = Exercise(
    "ivf_search",
    hints=[
        "The centres are a matrix like any other: exact_search(query, index.centres, probes) chooses the groups.",
        "index.vectors[group] @ query scores one group. Join the chosen groups' scores, and likewise their rows.",
        "highest(scores, top_k) gives places in the joined scores. Look those places up in the joined rows.",
    ],
    cases=[
        Case(
            "ivf_search(np.array([0, 1]), index, top_k=2)",
            [3, 0],
            "The nearest centre is number 1. Return the best two of its rows.",
            [
                ([2, 0], "Those are places within the group. Turn them into row numbers with index.rows."),
                (when(lambda got: len(got) == 3), "That is the whole group. Keep only the best top_k."),
            ],
            setup=INDEX,
        ),
        Case(
            "ivf_search(np.array([0.96, 0.28]), index, top_k=2)",
            [1, 4],
            "With one probe, look only in the group of the nearest centre.",
            [([1, 2], "Row 2 is nearer, but it is in a group that one probe does not open. You searched them all.")],
            setup=INDEX,
        ),
        Case(
            "ivf_search(np.array([0.96, 0.28]), index, top_k=3, probes=2)",
            [1, 2, 4],
            "Rank the members of both groups together, and cut to top_k only at the end.",
            [([1, 4], "That is one group. Open as many as `probes` says.")],
            setup=INDEX,
        ),
        Case(
            "ivf_search(np.array([0.96, 0.28]), index, probes=5)",
            [1, 2, 4, 0, 3],
            "There are fewer groups than probes, and fewer vectors than top_k. Return them all, in order.",
            setup=INDEX,
        ),
        Case(
            "ivf_search(np.array([-1, 0]), index)", [], "The nearest group is empty, so there are no rows.", setup=INDEX
        ),
    ],
)

TOY = "\n# Here, the reranker gives a text a point for each of its words that is in the query."
HITS = 'a, b, c = make_docs("fish", "red cat", "cat")\nhits = [Hit(0.9, a), Hit(0.8, b), Hit(0.7, c)]' + TOY
HIT_IDS = '[hit.doc["id"] for hit in result]'

RERANK = Exercise(
    "rerank",
    hints=[
        "relevance(query, texts) returns a list of scores, in the order of the texts.",
        "zip the scores with the hits, and make a new Hit of each score and hit.doc. Then best_first, and cut.",
    ],
    cases=[
        Case(
            'rerank("red cat", hits)',
            ["b", "c", "a"],
            "Return Hits, with the reranker's highest score first.",
            [(["a", "b", "c"], "That is the old order. Sort by the new scores.")],
            setup=HITS,
            look=HIT_IDS,
        ),
        Case(
            'rerank("red cat", hits)',
            [2.0, 1.0, 0.0],
            "Each Hit should have the reranker's score alone, in place of the old one.",
            setup=HITS,
            look="[hit.score for hit in result]",
        ),
        Case(
            'rerank("cat", hits, top_k=2)',
            ["b", "c"],
            "Keep the best top_k. These two tie, and the earlier should come first.",
            [
                (["b", "a"], "You cut the list before the reranker saw it, so the last hit had no chance."),
                (Raises(TypeError), "On a tie, sorted() goes on to compare the dicts, and cannot. Use best_first."),
            ],
            setup=HITS,
            look=HIT_IDS,
        ),
        Case(
            'rerank("cat", hits)',
            ["b", "a"],
            "The title counts too. Give the reranker full_text(hit.doc).",
            setup='hits = [Hit(0.5, doc) for doc in make_docs("it barks", "cat: it purrs")]' + TOY,
            look=HIT_IDS,
        ),
        Case('rerank("cat", [])', [], "No hits give no hits."),
        Case(
            'rerank("fish", hits, top_k=1)',
            ["a"],
            "Give the reranker the query that you were given.",
            setup=HITS,
            look=HIT_IDS,
        ),
    ],
    retired=True,
)

EXERCISES = [KMEANS, BUILD_IVF, IVF_SEARCH, RERANK]
