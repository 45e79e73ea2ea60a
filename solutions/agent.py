"""Answer a question from a folder of Markdown and text files, or refuse.

python agent.py FOLDER "question"
"""

import ast
import operator
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

import anthropic
import numpy as np
from anthropic.types import MessageParam
from sentence_transformers import SentenceTransformer

MODEL = os.environ.get("MODEL", "claude-haiku-5-5")
EMBEDDER = os.environ.get("EMBEDDER", "sentence-transformers/all-MiniLM-L6-v2")
CHUNK_WORDS = 40
TOP_K = 3
THRESHOLD = 0.3
MAX_STEPS = 5
MAX_ATTEMPTS = 2
REFUSAL = "I cannot find that in the documents."

RULE = f"""Answer the question from the passages alone. Begin each reply with this line:
EVIDENCE: the sentence that you rely on, copied from the passages, or none
Then either use a tool, and stop until you are sent its RESULT:
TOOL: calculate (for any arithmetic), or search_docs (for another fact)
INPUT: an expression, or what to look for
Or give the answer:
ANSWER: one short sentence
If the passages do not cover exactly what is asked, the answer is: {REFUSAL}"""

# Invented turns of a conversation: the user's, then the model's, and so on.
EXAMPLES = [
    (
        "Library: The fine for a late book is $2.\nLibrary: Books may be borrowed for 17 days.\n"
        "Question: How long can I keep a novel that I took out?"
    ),
    "EVIDENCE: Books may be borrowed for 17 days.\nANSWER: For 17 days.",
    "Museum: The east gallery holds 310 paintings.\nQuestion: How many does the south gallery hold?",
    f"EVIDENCE: none\nANSWER: {REFUSAL}",
    "Boat club: Kayaks are rented at $19 per hour.\nQuestion: What does a kayak cost for 6 hours?",
    "EVIDENCE: Kayaks are rented at $19 per hour.\nTOOL: calculate\nINPUT: 19 * 6",
    "RESULT: 114",
    "EVIDENCE: Kayaks are rented at $19 per hour.\nANSWER: $114.",
]

REFLECTOR_RULE = """An attempt to answer a question failed. The next attempt will see only your lesson.
In one short sentence, say what it must do differently. Do not answer the question yourself.
If a fact is missing, add a line that begins SEARCH: and asks for that fact."""


# Stage 1: ask


def ask(system: str, turns: list[str]) -> str:
    """Return the model's reply. The turns are the user's and the model's in turn."""
    messages: list[MessageParam] = [
        {"role": "assistant", "content": text} if number % 2 else {"role": "user", "content": text}
        for number, text in enumerate(turns)
    ]
    reply = anthropic.Anthropic().messages.create(
        model=MODEL,
        max_tokens=300,
        thinking={"type": "disabled"},  # thinking could use up all 300 tokens
        system=system,
        messages=messages,
        stop_sequences=["RESULT:"],
    )
    text = "".join(block.text for block in reply.content if block.type == "text").strip()
    return re.sub(r"^\*+([A-Z]+)\**:\**", r"\1:", text, flags=re.MULTILINE)  # **ANSWER:** is ANSWER: too


# Stage 2: chunk and search


def sentences_of(text: str) -> list[str]:
    """Cut a text at the end of each sentence, and before each list item or table row."""
    parts = re.split(r"(?<=[.!?])\s+|\n\s*(?=[-*|])", text)
    return [" ".join(part.split()) for part in parts if part.strip()]


def chunks_of(file: Path) -> list[str]:
    """Cut a file into runs of whole sentences. Each begins with the file's name and its own heading."""
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    title, chunks = file.stem, []
    for paragraph in re.split(r"\n\s*\n|^(#+ .*)$", text, flags=re.MULTILINE):
        if paragraph and re.match("#+ ", paragraph):
            title = f"{file.stem} > {paragraph.strip('# ')}"
        elif paragraph:
            pieces: list[str] = []
            for sentence in sentences_of(paragraph):
                if pieces and len(f"{pieces[-1]} {sentence}".split()) <= CHUNK_WORDS:
                    pieces[-1] += " " + sentence
                else:
                    pieces.append(sentence)
            chunks += [f"{title}: {piece}" for piece in pieces]
    return chunks


class Index:
    """The chunks of a folder, and a vector of length 1 for each."""

    def __init__(self, folder: Path) -> None:
        files = sorted(folder.rglob("*"), key=Path.as_posix)
        readable = [file for file in files if file.suffix.lower() in (".md", ".txt") and file.is_file()]
        self.chunks = [chunk for file in readable for chunk in chunks_of(file)]
        if not self.chunks:
            sys.exit(f"There is no .md or .txt file with text in it in {folder}.")
        self.embedder = SentenceTransformer(EMBEDDER, device="cpu")
        self.vectors = self.embedder.encode(self.chunks, normalize_embeddings=True)

    def search(self, query: str) -> list[str]:
        """Return the nearest chunks, or none if even the best is too far away."""
        scores = self.vectors @ self.embedder.encode(query, normalize_embeddings=True)
        if scores.max() < THRESHOLD:  # Stage 3: the gate
            return []
        return [self.chunks[place] for place in np.argsort(-scores, kind="stable")[:TOP_K]]


# Stage 4: tools

OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def value_of(node: ast.expr) -> float:
    """Work out a parsed expression. Anything but arithmetic is refused, so nothing else can run."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return float(node.value)
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -value_of(node.operand)
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        return OPERATORS[type(node.op)](value_of(node.left), value_of(node.right))
    raise ValueError


def run_tool(name: str, text: str, index: Index) -> str:
    """Return a tool's result, or an error for the model to read."""
    if name == "search_docs":
        return "\n".join(index.search(text)) or "error: nothing relevant was found"
    if name != "calculate":
        return "error: the tools are calculate and search_docs"
    try:
        return f"{value_of(ast.parse(re.sub('[$,]', '', text), mode='eval').body):.12g}"
    except (SyntaxError, ValueError, ArithmeticError):
        return "error: use only numbers, brackets and + - * /, and do not divide by zero"


class Attempt(NamedTuple):
    answer: str  # "" if there is none
    quotations: list[str]  # sentences, from all of its replies
    passages: list[str]
    sums: list[tuple[str, str]]  # the calculator's inputs and results


def attempt(question: str, index: Index, lessons: list[str]) -> Attempt:
    """Search for the question, and for whatever the lessons ask. Then let the model use tools until it answers."""
    queries = [question, *re.findall(r"SEARCH:(.+)", "\n".join(lessons))]
    run = Attempt("", [], list(dict.fromkeys(chunk for query in queries for chunk in index.search(query))), [])
    if not run.passages:
        return run._replace(answer=REFUSAL)
    advice = [f"Lesson: {lesson.partition('SEARCH:')[0].strip()}" for lesson in lessons]
    turns = [*EXAMPLES, "\n".join([*run.passages, f"Question: {question}", *advice])]
    for _ in range(MAX_STEPS):
        reply = ask(RULE, turns)
        # The first keyword decides. Whatever follows a call was invented, and is dropped.
        action = re.search(r"^TOOL:(.*)(?:\nINPUT:(.*))?|^ANSWER:([\s\S]*)", reply, re.MULTILINE)
        if not action:
            break
        for line in re.findall(r"^EVIDENCE:(.*)", reply[: action.start()], re.MULTILINE):
            run.quotations.extend(each for each in sentences_of(line) if words_of(each).strip() not in ("", "none"))
        if action[3] is not None:
            return run._replace(answer=action[3].strip())
        name, text = action[1].strip(), (action[2] or "").strip()
        result = run_tool(name, text, index)
        if name == "search_docs":
            run.passages.extend(result.splitlines())
        elif not result.startswith("error"):
            run.sums.append((text, result))
        turns += [reply[: action.end()], f"RESULT: {result}"]
    return run


# Stage 5: verify


def words_of(text: str) -> str:
    """Return a text's words in lower case, with a space on both sides of each."""
    return " " + " ".join(re.findall(r"\w+", text.lower())) + " "


def numbers_in(text: str) -> set[float]:
    return {float(number.replace(",", "")) for number in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)}


def source_of(quotation: str, passages: list[str]) -> str | None:
    """Return the first passage that has a quotation's words, all together and in order."""
    return next((passage for passage in passages if words_of(quotation) in words_of(passage)), None)


def flaws_of(question: str, run: Attempt) -> list[str]:
    """Check what can be checked exactly."""
    if not run.answer:
        return ["It never gave an ANSWER."]
    flaws = [] if run.quotations else ["It quoted no EVIDENCE."]
    for sentence in dict.fromkeys(run.quotations):
        if not source_of(sentence, run.passages):
            flaws.append(f"No passage has these exact words: {sentence}")
    known = numbers_in("\n".join([question, *run.passages]))
    for text, result in run.sums:
        flaws += [f"It calculated with {n:.12g}, which is in no passage." for n in sorted(numbers_in(text) - known)]
        known |= numbers_in(result)
    for number in sorted(numbers_in(run.answer) - known):
        flaws.append(f"{number:.12g} is in no passage, and did not come from the calculate tool.")
    return flaws


# Stage 6: reflect


def answer_question(question: str, index: Index) -> str:
    """Return the first answer that has no flaw, with its sources, or else the refusal."""
    lessons: list[str] = []
    for number in range(1, MAX_ATTEMPTS + 1):
        run = attempt(question, index, lessons)
        if words_of(REFUSAL) in words_of(run.answer):
            break
        flaws = flaws_of(question, run)
        if not flaws:
            sources = dict.fromkeys(f"Source: {source_of(each, run.passages)}" for each in run.quotations)
            return "\n".join([run.answer, *sources])
        if number < MAX_ATTEMPTS:
            report = "\n- ".join([f"Question: {question}\nFailed answer: {run.answer or '(none)'}\nFlaws:", *flaws])
            lessons.append(" ".join(ask(REFLECTOR_RULE, [report]).split()))
    return REFUSAL


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit('Run it like this: python agent.py FOLDER "your question"')
    print(answer_question(sys.argv[2], Index(Path(sys.argv[1]))))
