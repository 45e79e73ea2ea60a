"""One example of every view, with markup wherever a document or a reply could put it. The browser tests run it too."""

from types import SimpleNamespace

from groundup import reference, views
from groundup.checks.toys import toy_vector
from groundup.models.embedder import use_embedder
from groundup.reference import Answer, Difference, Hit, Memory, Outcome, Run, Step, ToolCall, Verdict

# HTML, Markdown and two kinds of LaTeX.
MARKUP = r"<u>a</u> *b* $\q$ \(d\)"
RUN = Run(MARKUP, [Step(MARKUP, ToolCall("calculate", "1"), MARKUP), Step("last", Answer(MARKUP))], "answered")
MESSAGES = [{"role": "system", "content": MARKUP}, {"role": "user", "content": MARKUP}]
CALL = {"type": "tool_use", "id": "a", "name": "calculate", "input": {"expression": "1"}}
RESULT = {"type": "tool_result", "tool_use_id": "a", "content": MARKUP}
CONVERSATION = reference.Conversation(
    None, [MESSAGES[1], {"role": "assistant", "content": [CALL]}, {"role": "user", "content": [RESULT]}], "step_limit"
)
CURVE = reference.risk_coverage([0.9, 0.8, 0.3], [True, True, False])
SERIES = (MARKUP, "second", "third")


def respond(question):
    source = dict.fromkeys(("id", "place", "text"), MARKUP)
    result = {"answer": f"You asked: {question}", "status": "unverified", "sources": [source]}
    result["nearest"] = source | {"id": "other"}
    return SimpleNamespace(as_dict=lambda: result | {"flaws": [MARKUP], "working": [MARKUP]}, trace=[MARKUP])


def with_toy_embedder(view, *arguments):
    with use_embedder(toy_vector):
        return view(*arguments)


def score_twice():
    evaluate = views.plotted(lambda task, score: Verdict(score, []))
    evaluate("task", 3)
    evaluate("task", 9)


WIDGETS = {
    "chat_box": lambda: views.chat_box(respond, MARKUP),
    "explore_chunks": lambda: views.explore_chunks(f"{MARKUP} word " * 45, reference.chunk_document),
    "explore_cost": lambda: views.explore_cost(CURVE, reference.threshold_for),
    "explore_run": lambda: views.explore_run(RUN, [MESSAGES, MESSAGES]),
    "explore_threshold": lambda: views.explore_threshold([0.5, 0.7], [0.1], [0.6]),
    "explore_bm25": lambda: views.explore_bm25(reference.saturate, lambda k1, b: (1, 2)),
    "explore_weights": lambda: views.explore_weights({MARKUP: {"accuracy": 2, MARKUP: 10}}, reference.weighted_score),
    "label_runs": lambda: views.label_runs(
        [(dict.fromkeys(("question", "expected", "evidence"), text), RUN) for text in SERIES]
    ),
}
PLOTS = {
    "plot_arrows": lambda: views.plot_arrows({MARKUP: [1, 2], "other": [3, 1]}, MARKUP, MARKUP),
    "plot_differences": lambda: views.plot_differences({MARKUP: Difference(3, 1, 0.2, -0.1, 0.4)}, MARKUP),
    "plot_learning": lambda: views.plot_learning({name: {0: [False], 4: [True]} for name in SERIES}, MARKUP),
    "plot_map": lambda: with_toy_embedder(views.plot_map, [f"cat {MARKUP}", "dog"], [f"a cat {MARKUP}"]),
    "plot_rates": lambda: views.plot_rates({MARKUP: [True, False], "other": [True]}, MARKUP),
    "plot_reliability": lambda: views.plot_reliability({name: [(0.2, 1, 4), (0.9, 7, 8)] for name in SERIES}),
    "plot_similarities": lambda: with_toy_embedder(views.plot_similarities, [f"cat {MARKUP}", "cat", "dog"]),
    "plot_sweep": lambda: views.plot_sweep({name: {20: (60, 0.5), 40: (120, 0.7)} for name in SERIES}),
    "plot_training": lambda: views.plot_training([(MARKUP, "b")], {MARKUP: {MARKUP: [1, 2], "b": [2, -1]}}),
    "plot_trend": lambda: views.plot_trend([{"label": MARKUP, "correct": 1, "total": 2}]),
}
TABLES = {
    "show_hits": lambda: views.show_hits([Hit(1, {"id": MARKUP, "text": MARKUP})]),
    "show_memories": lambda: views.show_memories([Memory("episode", MARKUP, MARKUP, MARKUP)]),
    "show_conversation": lambda: views.show_conversation(CONVERSATION),
    "show_messages": lambda: views.show_messages(MESSAGES),
    "show_outcome": lambda: views.show_outcome(Outcome(MARKUP, 2, False, [(MARKUP, Verdict(2, [MARKUP]))], [MARKUP])),
    "show_run": lambda: views.show_run(RUN),
    "side_by_side": lambda: views.side_by_side({MARKUP: MESSAGES}),
    "table": lambda: views.table([MARKUP], [[MARKUP]]),
}
GALLERY = WIDGETS | PLOTS | TABLES | {"plotted": score_twice}
NO_OUTSIDE_TEXT = {"explore_bm25", "explore_cost", "explore_threshold", "plotted"}
