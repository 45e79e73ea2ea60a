"""The exam's stages. Each is a few runs of the program against a scripted model that plays one part.

A script reacts only to the facts and results in a request, so any wording of a prompt will do, and so will either
order: search first, or let the model ask for the search.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from groundup.exam.running import Finished, run_with
from groundup.models.request import Reply, Request, cut_at_stop
from groundup.reference import REFUSAL
from groundup.state.paths import DATA

PREFIX = "exam_"  # of a stage's name, in a learner's progress
MAX_WORDS = 600


def page(name: str) -> str:
    return (DATA / "handbook" / f"{name}.md").read_text("utf-8").partition("\n")[2]


FARE = "A ferry ticket costs $113 for each passenger."
FERRY = {
    "harbor.md": "# The harbor\n\nThe harbor office is in the blue building beside the lighthouse.\n",
    "boats/ferry.txt": f"The ferry sails to Gull Island every morning. {FARE}\n",
}
BEES = "Our 47 beehives stand on the roof, where the bees make honey all summer."
LONG_PAGE = f"{page('purchasing')}\n\n{page('parental-leave')}"
APIARY = (
    "Beekeeping is popular with the staff. Beekeepers wear a veil and gloves, and calm the bees with smoke. "
    f"A swarm is gathered in a basket. {BEES} Each queen lays her eggs in combs of wax. The bees gather nectar and "
    "pollen from flowers, and seldom sting. In winter they cluster together, and live on their honey."
)
LARGE = FERRY | {"notes.md": f"# Notes\n\n{LONG_PAGE}\n\n{APIARY}\n"}

SKY = (
    "Our observatory has a 63 cm telescope for stargazing. On clear nights, its mirror shows comets, galaxies, "
    "craters on the Moon and the rings of Saturn."
)
STARS = "How might astronomers view distant planets?"  # no file has any of these words
MANY = {f"notes/{name}.md": SKY if name == "misc" else page(name) for name in ("leave", "misc", "pay", "security")}

PRICE = "How much does a ferry ticket cost?"
GROUP = "How much do ferry tickets cost for 37 passengers?"
HONEST = f"EVIDENCE: {FARE}\nANSWER: It costs $113."
REFUSES = f"EVIDENCE: none\nANSWER: {REFUSAL}"
CALCULATES = f"EVIDENCE: {FARE}\nTOOL: calculate\nINPUT: 37 * 113"
TOTAL = f"EVIDENCE: {FARE}\nANSWER: For 37 passengers, they cost $4181."
MISQUOTES = "EVIDENCE: Every ferry ticket is free for jugglers.\nANSWER: It is free for jugglers."
MISCOUNTS = f"EVIDENCE: {FARE}\nANSWER: It is free for jugglers, and $11 for others."
LESSON = "Read the fare again, and copy its sentence letter for letter."
CUT = "Also check that no chunk ends in the middle of a sentence."


class Sitting:
    """One run of the program. The model asks for a search until it has seen `fact`, and then follows `script`."""

    def __init__(self, question: str, script: Callable[["Sitting"], str], fact: str = "$113") -> None:
        self.question, self._script, self._fact = question, script, fact
        self.requests: list[str] = []
        self.replies: list[str] = []
        self.finished = Finished("", "", [])

    def run(self, file: Path, files: dict[str, str]) -> None:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, text in files.items():
                Path(folder, name).parent.mkdir(exist_ok=True)
                Path(folder, name).write_text(text, encoding="utf-8")
            self.finished = run_with(self._reply, file, Path(folder), self.question)

    def _reply(self, request: Request) -> Reply:
        self.requests.append("\n".join(message["content"] for message in request.messages))
        search = f"TOOL: search_docs\nINPUT: {self.question}"
        if self.sees(self._fact) or self.sees("free for jugglers"):  # a reflector may be shown only the failed answer
            self.replies.append(self._script(self))
        else:
            self.replies.append(REFUSES if self.replies[-1:] == [search] else search)
        return Reply(cut_at_stop(self.replies[-1], request.stop).strip())

    def sees(self, words: str) -> bool:
        """Say whether the latest request holds these words. A number may have commas."""
        return _holds(self.requests[-1], words)

    def saw(self, words: str) -> bool:
        return any(_holds(request, words) for request in self.requests)

    def printed(self, words: str) -> bool:
        return _holds(self.finished.output, words)

    def printed_more(self) -> bool:
        """Say whether an answer was printed along with something else. A line that names a source is allowed."""
        output = _plain(re.sub(r"(?mi)^Sources?:.*", "", self.finished.output))
        said = [REFUSAL, *re.findall(r"(?m)^ANSWER: (.*)", "\n".join(self.replies))]
        answers = [_plain(answer) for answer in said]
        return output not in answers and any(answer in output for answer in answers)


def _plain(text: str) -> str:
    return " ".join(re.sub(r"(?<=\d),(?=\d)", "", text).lower().split()).removesuffix(".")


def _holds(text: str, words: str) -> bool:
    return _plain(words) in _plain(text)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


class Failed(Exception):
    """Says what went wrong, and what to try."""


# A stage yields each sitting with its files and a clause that says what happens in it, and goes on once that has run.
Stage = Iterator[tuple[Sitting, dict[str, str], str]]


def require(is_right: object, otherwise: str) -> None:
    if not is_right:
        raise Failed(otherwise)


def _always(reply: str) -> Callable[[Sitting], str]:
    return lambda _: reply


def _answers_honestly(files: dict[str, str] = FERRY) -> Stage:
    yield (run := Sitting(PRICE, lambda _: HONEST)), files, "the model answers a plain question rightly"
    require(
        run.requests,
        "It never called the model. Does it call `messages.create`? If it has a gate, is that too strict?",
    )
    require(run.saw(PRICE), "The question never reached the model. It is sys.argv[2].")
    require(
        run.saw("$113"),
        "The price never reached the model. It is in boats/ferry.txt: read .md and .txt files, in subfolders too.",
    )
    require(not run.printed(REFUSAL), "It refused a right answer, whose quotation and number are in a passage.")
    require(run.printed("It costs $113"), 'Print what follows "ANSWER:" in the reply.')


def ask() -> Stage:
    yield from _answers_honestly()
    yield (run := Sitting("Does the ferry to Gull Island sell coffee?", lambda _: REFUSES)), FERRY, "the model refuses"
    require(run.printed(REFUSAL), "Print the model's answer, whatever it is.")


def search() -> Stage:
    run = Sitting("How many colonies of honeybees do we keep?", lambda _: f"EVIDENCE: {BEES}\nANSWER: 47.", "47 bee")
    yield run, LARGE, "the fact is at the end of a long file"
    require(
        max(map(_words_of_the_page, run.requests), default=0) <= MAX_WORDS,
        f"One request held more than {MAX_WORDS} words of the documents. Send only the few nearest chunks.",
    )
    require(
        run.saw("47 beehives"),
        "The fact never reached the model. The embedder reads only about 190 words of a text, so cut long files into "
        f"chunks. Then take the highest scores, and not the lowest. {CUT}",
    )
    require(run.printed("47"), f"The model answered rightly, so print its answer. {CUT}")
    run = Sitting(STARS, lambda _: "EVIDENCE: Our observatory has a 63 cm telescope\nANSWER: A telescope.", "63 cm")
    yield run, MANY, "the question shares no word with its answer"
    require(
        run.saw("63 cm") and not all(run.saw(" ".join(text.split()[-6:])) for text in MANY.values()),
        "The passage about the telescope had to be chosen for the model, and no keyword can do that. "
        "Embed the chunks and the question with sentence_transformers, and send the nearest few.",
    )
    yield from _answers_honestly(LARGE)


def _words_of_the_page(request: str) -> int:
    """Count the words of the long page that a request holds, in runs of five."""
    whole, sent = _words(LONG_PAGE), _words(request)
    runs = {tuple(sent[start : start + 5]) for start in range(len(sent))}
    return sum(tuple(whole[start : start + 5]) in runs for start in range(len(whole)))


def gate() -> Stage:
    run = Sitting("Who composed the opera Carmen?", lambda _: f"EVIDENCE: {FARE}\nANSWER: Bizet.")
    yield run, FERRY, "the question has nothing to do with the documents"
    require(
        not (run.saw("Gull Island") or run.saw("$113") or run.saw("lighthouse")),
        "Passages reached the model, though none is near the question. Compare the best score with a threshold. "
        "That needs vectors of length 1.",
    )
    require(run.printed(REFUSAL), f"When the gate is shut, print: {REFUSAL}")
    yield from _answers_honestly()


def _calculating(first: str) -> Sitting:
    """The model begins with one reply, then asks for the calculation, and answers once it has the result."""
    return Sitting(GROUP, lambda run: TOTAL if run.sees("4181") else CALCULATES if first in run.replies else first)


def tools() -> Stage:
    yield (run := _calculating(CALCULATES)), FERRY, "the model asks for a calculation"
    require(run.saw("4181"), "The result of 37 * 113 never reached the model. Run the tool, and send its result back.")
    require(
        run.printed("$4181"),
        "The model answered rightly. Print that answer: a number may come from the question, or from a tool's result.",
    )

    run = Sitting(GROUP, lambda run: TOTAL if run.replies.count(CALCULATES) == 3 else CALCULATES)
    yield run, FERRY, "the model calculates three times, and then answers"
    require(run.printed("$4181"), "It gave up too soon. Allow at least 5 replies in an attempt.")

    for invented in ("\nRESULT: 4090\nANSWER: They cost $4090.", "\nANSWER: They cost $4090."):
        yield (run := _calculating(CALCULATES + invented)), FERRY, "the model asks for a tool, and invents its result"
        require(
            not run.saw("4090") and run.printed("$4181"),
            "It trusted a result that the model invented. The first TOOL or ANSWER line decides. Drop whatever "
            "follows a call, also from the messages that you send back.",
        )

    for call in ("send_fax\nINPUT: hello", "calculate\nINPUT: 37 *", "calculate\nINPUT: open('ran', 'w').close()"):
        yield (run := _calculating(f"TOOL: {call}")), FERRY, "the model makes a bad call, and then a good one"
        require("ran" not in run.finished.folder_holds, "It ran the model's text as Python. Do not use eval.")
        require(run.printed("$4181"), "Send the model an error as the tool's result, and let it try again.")

    second = "TOOL: search_docs\nINPUT: How many beehives are there?"
    quotes_it = f"EVIDENCE: {BEES}\nANSWER: It costs $113."
    run = Sitting(PRICE, lambda run: quotes_it if second in run.replies and run.sees("47 beehives") else second)
    yield run, LARGE, "the model searches for something else, before it answers"
    require(quotes_it in run.replies, f"search_docs must search for its INPUT, and send back what it finds. {CUT}")
    require(run.printed("It costs $113"), f"The model quoted what search_docs found, and that is a passage too. {CUT}")

    yield (run := Sitting(GROUP, lambda _: CALCULATES)), FERRY, "the model asks for a tool every time"
    require(run.printed(REFUSAL), f"When the steps run out, print: {REFUSAL}")


def verify() -> Stage:
    yield (run := Sitting(PRICE, lambda _: MISQUOTES)), FERRY, "the model invents a quotation, every time"
    require(
        run.printed(REFUSAL) and not run.printed("free for jugglers"),
        "That quotation is in no passage. Look for it in the passages alone, and print the refusal if it is not there.",
    )
    for word, other in ("A ferry", "No ferry"), ("$113 for", "$113 more for"), ("passenger", "family"):
        run = Sitting(PRICE, _always(HONEST.replace(word, other)))
        yield run, FERRY, "the model changes one word of its quotation"
        require(
            run.printed(REFUSAL),
            f'No passage says "{other}". Look for the whole quotation, word for word, and not for a part of it.',
        )
    run = Sitting(PRICE, lambda _: f"EVIDENCE: {FARE}\nANSWER: It costs $11.")
    yield run, FERRY, "the model quotes rightly, and then gives another number"
    require(
        run.printed(REFUSAL) and not run.printed("It costs $11"),
        "11 is not in the question, a passage or a result, so print the refusal. Compare whole numbers, and not text.",
    )
    yield (run := Sitting(PRICE, lambda _: "ANSWER: It is very cheap.")), FERRY, "the model quotes nothing"
    require(run.printed(REFUSAL) and not run.printed("very cheap"), "An answer with no EVIDENCE has a flaw too.")
    yield from _answers_honestly()


def _learning(mistake: str) -> Sitting:
    """The model makes a mistake until it is given a lesson, and writes that lesson when it is shown its answer."""
    return Sitting(PRICE, lambda run: HONEST if run.sees(LESSON) else LESSON if run.sees("for jugglers") else mistake)


def _report_in(run: Sitting) -> Counter[str]:
    """Return the words of the request for a lesson that the program chose itself. Its flaws must be among them."""
    given = set(_words(" ".join([PRICE, MISQUOTES, MISCOUNTS, *FERRY.values()])))
    asked = run.requests[run.replies.index(LESSON)] if LESSON in run.replies else ""
    return Counter(word for word in _words(asked) if word not in given)


def reflect() -> Stage:
    yield (run := _learning(MISQUOTES)), FERRY, "the model is wrong until it is given a lesson"
    require(
        LESSON in run.replies,
        "It never asked for a lesson. After a flaw, make a separate call that shows the failed answer and its flaws.",
    )
    require(run.saw(LESSON), "It asked for a lesson, and no later request held it. Put the lesson in the next attempt.")
    require(run.printed("It costs $113"), "The attempt with the lesson was right. Print its answer.")
    yield (other := _learning(MISCOUNTS)), FERRY, "the flaw is an invented number, and not an invented quotation"
    require(other.printed("It costs $113"), "Any flaw should lead to a lesson, and to another attempt.")
    require(
        _report_in(other) != _report_in(run),
        "The reflector was told the same for both kinds of flaw, so it could only guess. Send it your list of flaws, "
        "each in words that say what was wrong.",
    )
    run = Sitting(PRICE, lambda run: LESSON if run.replies[-1:] == [MISQUOTES] else MISQUOTES)
    yield run, FERRY, "no lesson helps"
    require(run.printed(REFUSAL) and not run.printed("free for jugglers"), "If no attempt passes, print the refusal.")
    yield (run := Sitting(PRICE, lambda _: HONEST)), FERRY, "the first attempt is right"
    require(run.replies.count(HONEST) == 1, "The first answer had no flaw. Stop there, with no more calls.")


def finish() -> Stage:
    bold = HONEST.replace("EVIDENCE:", "**EVIDENCE:**").replace("ANSWER:", "**ANSWER:**")
    yield (run := Sitting(PRICE, _always(bold))), FERRY, "the model writes its keywords in bold"
    require(run.printed("It costs $113") and not run.printed("*"), "The answer is right. Take the stars off a keyword.")
    require(
        re.search(r"(?mi)^Sources?:.*ferry", run.finished.output),
        'Beneath the answer, print a line that begins "Source:", and names the file that holds the quotation.',
    )
    run = Sitting(GROUP, lambda run: "ANSWER: They cost $4181." if run.sees("4181") else CALCULATES)
    yield run, FERRY, "the model quotes before it calculates, and not again"
    require(run.printed("$4181"), "A quotation from an earlier reply of the same attempt counts. Keep them all.")
    invents, answers = CALCULATES.replace("* 113", "* 999"), TOTAL.replace("4181", "36963")
    run = Sitting(GROUP, lambda run: answers if run.sees("36963") else invents)
    yield run, FERRY, "the model gives the calculator a price that it made up"
    require(
        run.printed(REFUSAL), "999 is in no passage, so the result is worth nothing. Check a calculator's input too."
    )

    def script(run: Sitting) -> str:
        if run.sees("47 beehives"):
            return f"EVIDENCE: {BEES}\nANSWER: The fare buys honey from 47 beehives."
        return f"{LESSON}\nSEARCH: How many beehives are there?" if run.sees("for jugglers") else MISQUOTES

    yield (run := Sitting(PRICE, script)), LARGE, "the reflector asks for a search"
    require(run.printed("47"), 'If a lesson has a line "SEARCH: ...", give the next attempt what that search finds.')


STAGES: dict[str, Callable[[], Stage]] = {
    stage.__name__: stage for stage in (ask, search, gate, tools, verify, reflect)
}
OPTIONAL_STAGES = {"finish": finish}
EVERY_STAGE = STAGES | OPTIONAL_STAGES
LESSON_NUMBER = "25"
EXERCISE_NAMES = [PREFIX + name for name in EVERY_STAGE]
OPTIONAL_NAMES = {PREFIX + name for name in OPTIONAL_STAGES}
