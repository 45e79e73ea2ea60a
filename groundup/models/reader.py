"""A model that gives a passage's answer in a few words, or says that there is none. Its results are recorded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from threading import Lock
from typing import Any, NamedTuple

from groundup.models.hub import READER_MODEL, fetch
from groundup.models.pairs import Record, recorded_or_run
from groundup.state.scoped import holding

NO_ANSWER = "unanswerable"
OPEN_PROMPT = f'Read this and answer the question. If the question is unanswerable, say "{NO_ANSWER}".\n\n{{}}\n\n{{}}'
YES_NO_PROMPT = "{}\n\nQuestion: {}\n\nAnswer yes or no."
CHECK_PROMPT = 'Does "{}" contain the correct answer to "{}"\nOPTIONS:\n- yes\n- no'
ASKING_PROMPT = "Passage: {}\nPlease write a question based on this passage."
HOPELESS = -1.5  # below this, a passage is not worth a guess and a check
PASSAGE_TOKENS = 384
QUESTION_TOKENS = 96
ANSWER_TOKENS = 16
BATCH = 4


class Span(NamedTuple):
    text: str  # the passage's answer, nearly always in its own words. Empty if it has none
    margin: float  # above 0, an answer is likelier than "this passage has no answer". It is seldom beyond 8, either way


_stand_in: ContextVar[Callable[[str, str], Span] | None] = ContextVar("reader", default=None)
_one_at_a_time = Lock()  # a streamed network has weights only where one pass has got to


def best_spans(question: str, passages: Sequence[str]) -> list[Span]:
    """Return what each passage offers as an answer, and how sure the reader is of it.

    The margin is the mean of two opinions. Asked for the answer, the reader may say that there is none. It is also
    asked outright whether the passage holds one. Each catches near misses that the other lets through.
    """
    if stand_in := _stand_in.get():
        return [stand_in(question, passage) for passage in passages]
    asked = OPEN_PROMPT.format("", question)
    guesses = recorded_or_run("spans", READER_MODEL, asked, passages, partial(_read, question))
    return [_checked(question, passage, guess) for passage, guess in zip(passages, guesses, strict=True)]


def yes_or_no(question: str, passage: str) -> Span:
    """Return "yes" or "no", with its margin over the other. This assumes that the passage settles the question."""
    if stand_in := _stand_in.get():
        return stand_in(YES_NO_PROMPT.format("", question), passage)
    margin = _recorded_yes(YES_NO_PROMPT, question, passage)
    return Span("yes" if margin > 0 else "no", abs(margin))


def prompts_question(question: str, passages: Sequence[str]) -> list[float]:
    """Return how readily each passage would prompt this very question: its mean log-probability for each token.

    The idea is from Sachan and others (2022), "Improving Passage Retrieval with Zero-Shot Question Generation".
    """
    if _stand_in.get():
        return [0.0] * len(passages)
    asked = f"{ASKING_PROMPT.format('')} {question}"
    records = recorded_or_run("relevance", READER_MODEL, asked, passages, partial(_likelihoods, question))
    return [record["score"] for record in records]


@contextmanager
def use_reader(function: Callable[[str, str], Span]) -> Iterator[None]:
    """Read with a function of a question and a passage. For tests."""
    with holding(_stand_in, function):
        yield


def _checked(question: str, passage: str, guess: Record) -> Span:
    check = _recorded_yes(CHECK_PROMPT, question, passage) if guess["text"] else guess["present"]
    return Span(guess["text"], round((guess["present"] + check) / 2, 2))


def _read(question: str, passages: list[str]) -> list[Record]:
    batches = (passages[start : start + BATCH] for start in range(0, len(passages), BATCH))
    return [{"text": text, "present": margin} for batch in batches for text, margin in _guesses(question, batch)]


def _guesses(question: str, passages: list[str]) -> list[Span]:
    """Return the best answer that each passage could give, and its margin over saying that there is none."""
    import torch
    from transformers.modeling_outputs import BaseModelOutput

    tokenizer, network = _load()
    inputs = _encode(OPEN_PROMPT, question, passages)
    refusal = _tokens(NO_ANSWER)[:2]  # the first alone also begins "unpaid"
    with _one_at_a_time, torch.inference_mode():
        output = _first_steps(inputs, refusal[:-1])
        chances = output.logits.softmax(-1)[:, range(len(refusal)), refusal].prod(-1)
        margins, texts = -chances.logit(eps=1e-6), {}
        if hopeful := (margins > HOPELESS).nonzero().flatten().tolist():
            written = network.generate(
                encoder_outputs=BaseModelOutput(last_hidden_state=output.encoder_last_hidden_state[hopeful]),
                attention_mask=inputs.attention_mask[hopeful],
                max_new_tokens=ANSWER_TOKENS,
                logits_processor=[partial(_forbid_refusal, refusal[0], chances[hopeful] > 0.1)],
            )
            texts = dict(zip(hopeful, tokenizer.batch_decode(written, skip_special_tokens=True), strict=True))
    return [
        Span(texts.get(place, "").replace(NO_ANSWER, "").strip(), round(margin, 2))
        for place, margin in enumerate(margins.tolist())
    ]


def _forbid_refusal(first_token: int, would_refuse: Any, written: Any, scores: Any) -> Any:
    if written.shape[1] == 1:
        scores[would_refuse, first_token] = -float("inf")
    return scores


def _likelihoods(question: str, passages: list[str]) -> list[Record]:
    import torch

    tokenizer, network = _load()
    tokens = tokenizer(_shortened(question, QUESTION_TOKENS), return_tensors="pt").input_ids
    scores = []
    for start in range(0, len(passages), BATCH):
        inputs = _encode(ASKING_PROMPT, "", passages[start : start + BATCH])
        wanted = tokens.repeat(len(inputs.input_ids), 1)
        with _one_at_a_time, torch.inference_mode():
            logits = network(**inputs, labels=wanted, use_cache=False).logits
            scores += logits.log_softmax(-1).gather(-1, wanted[..., None]).mean((1, 2)).tolist()
    return [{"score": round(score, 3)} for score in scores]


def _recorded_yes(prompt: str, question: str, passage: str) -> float:
    def run(_: list[str]) -> list[Record]:
        return [{"yes": _yes(prompt, question, passage)}]

    return recorded_or_run("spans", READER_MODEL, f"yes: {prompt.format('', question)}", [passage], run)[0]["yes"]


def _yes(prompt: str, question: str, passage: str) -> float:
    """Return the margin of "yes" over "no" as the reply to a prompt."""
    import torch

    with _one_at_a_time, torch.inference_mode():
        logits = _first_steps(_encode(prompt, question, [passage]), []).logits[0, 0]
    yes, no = (logits[[_tokens(word)[0], _tokens(word.title())[0]]].logsumexp(0).item() for word in ("yes", "no"))
    return round(yes - no, 2)


def _first_steps(inputs: Any, beginning: list[int]) -> Any:
    """Return the network's output for a reply's first token, and for the one after each of `beginning`."""
    network = _load()[1]
    start = [network.config.decoder_start_token_id, *beginning]
    reply = inputs.input_ids.new_tensor([start] * len(inputs.input_ids))
    return network(**inputs, decoder_input_ids=reply, use_cache=False)


def _encode(prompt: str, question: str, passages: list[str]) -> Any:
    question = _shortened(question, QUESTION_TOKENS)
    prompts = [prompt.format(_shortened(passage, PASSAGE_TOKENS), question) for passage in passages]
    return _load()[0](prompts, padding=True, return_tensors="pt", verbose=False)


def _shortened(text: str, tokens: int) -> str:
    places = _load()[0](text, add_special_tokens=False, return_offsets_mapping=True, verbose=False).offset_mapping
    return text[: places[tokens][0]] if len(places) > tokens else text


def _tokens(word: str) -> list[int]:
    return _load()[0].encode(word, add_special_tokens=False)


@cache
def _load() -> tuple[Any, Any]:
    folder = fetch(READER_MODEL)
    import transformers

    from groundup.models.streaming import stream

    transformers.utils.logging.disable_progress_bar()
    transformers.utils.logging.set_verbosity_error()  # it would report a harmless slip in the model's own settings
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder, local_files_only=True).eval()
    # Held whole, it would nearly double the memory that the agent needs.
    blocks = [name for name, module in network.named_modules() if type(module).__name__ == "T5Block"]
    stream(network, folder / "model.safetensors", [*blocks, "lm_head"])
    return transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True), network
