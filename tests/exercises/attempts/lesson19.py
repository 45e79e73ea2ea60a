ATTEMPTS = {
    "LoopNodes": [
        """class LoopNodes(MemoryNodes):
    def generate(self, state):
        advice = [*state["preferences"], *state["lessons"]]
        return dict(answer=self.generator(state["task"], advice, len(state["attempts"]), state["examples"]))

    def verify(self, state):
        attempts = list(state["attempts"])
        attempts.append(Attempt(answer=state["answer"], verdict=self.evaluator(state["task"], state["answer"])))
        return dict(attempts=attempts)

    def reflect(self, state):
        flaws = state["attempts"][-1].verdict.flaws
        return dict(lessons=add_lesson(state["lessons"], self.reflector(state["task"], state["answer"], flaws)))""",
        ('return {"answer"', 'return state | {"answer"', "whole state"),
        ('state["attempts"] + [Attempt', "[Attempt", "earlier attempts too"),
        ('state["preferences"] + state["lessons"]', 'state["lessons"] + state["preferences"]', "come before"),
        ('state["attempts"][-1]', 'state["attempts"][0]', "latest attempt"),
        (
            'lessons = state["preferences"] + state["lessons"]',
            'lessons = state["preferences"]; lessons += state["lessons"]',
            "changed the state",
        ),
    ],
    "next_node": [
        """def next_node(state):
    if state["max_iterations"] == len(state["attempts"]):
        return "write_memory"
    match state["attempts"][-1].verdict:
        case None:
            return "generate"
        case Verdict(score) if score < state["score_threshold"]:
            return "reflect"
    return "write_memory\"""",
        (' or len(state["attempts"]) >= state["max_iterations"]', "", "for ever"),
        ("verdict.score >=", "verdict.score >", "equal to the threshold"),
        ('"generate" if verdict is None else ', "", "without reflecting"),
        ('state["score_threshold"]', "8", "state's score_threshold"),
    ],
    "build_graph": [
        """def build_graph(nodes, checkpointer=None):
    from langgraph.graph import StateGraph

    graph = StateGraph(LoopState).add_sequence([nodes.retrieve, nodes.generate, nodes.verify])
    graph.add_node(nodes.reflect).add_node(nodes.write_memory).add_edge("reflect", "generate")
    graph.add_conditional_edges("verify", next_node, {name: name for name in ("generate", "reflect", "write_memory")})
    return graph.set_entry_point("retrieve").set_finish_point("write_memory").compile(checkpointer)""",
        (".compile(checkpointer=checkpointer)", "", "what graph.compile"),
        ("checkpointer=checkpointer", "", "Pass the checkpointer"),
        (', ["reflect", "generate", "write_memory"]', "", "list of three names"),
        ('graph.add_edge("reflect", "generate")', "", "one is missing"),
    ],
    "run_or_resume": [
        """def run_or_resume(graph, start, thread):
    config = dict(configurable=dict(thread_id=thread))
    snapshot = graph.get_state(config)
    if snapshot.values.get("task", start["task"]) != start["task"]:
        raise ValueError("another task")
    if "outcome" in snapshot.values:
        return snapshot.values["outcome"]
    return graph.invoke(None if snapshot.next else start, config=config, durability="sync")["outcome"]""",
        ("None if saved else start", "start", "began again"),
        ("None if saved else start", "None if graph.get_state(config).next else start", "finished thread"),
        ('"thread_id": thread', '"thread_id": "thread"', "Another thread"),
        ('saved and saved["task"] != start["task"]', "False", "Raise ValueError"),
        (', config, durability="sync"', ", config", "each step is saved"),
    ],
    "Mem0Store": [
        """class Mem0Store(Mem0Table):
    def write(self, memory):
        extra = self.metadata(memory)
        with self.open() as mem0:
            mem0.add([{"role": "user", "content": memory.text}], infer=False, metadata=extra, user_id=USER)

    def forget(self, memory_id):
        with self.open() as mem0:
            try:
                mem0.delete(memory_id)
            except ValueError:
                pass

    def search(self, query, top_k=3, similarity=0.2, confidence=0.5):
        with self.open() as mem0:
            found = mem0.search(query, filters={"user_id": USER}, top_k=1000, threshold=0)["results"]
        near = [as_memory(one) for one in found if one["score"] >= similarity]
        return [memory for memory in near if memory.confidence >= confidence][:top_k]""",
        (", infer=False", "", "Pass infer=False"),
        (" metadata=self.metadata(memory),", "", "Pass metadata"),
        ("if memory_id in [memory.id for memory in self.all()]:", "if True:", "Ours does nothing"),
        ("threshold=similarity", "similarity=similarity", "does not know"),
        (', "confidence": {"gte": confidence}', "", "in the filters"),
    ],
}
