"""A second answer to the exam, with other prompts, names and structure. Here the model asks for the first search."""

import glob
import os
import re
import sys

from anthropic import Anthropic
from sentence_transformers import SentenceTransformer, util

NO = "I cannot find that in the documents."


class Bot:
    def __init__(self, root):
        self.client, self.pieces = Anthropic(), []
        for name in glob.glob(f"{root}/**/*.md", recursive=True) + glob.glob(f"{root}/**/*.txt", recursive=True):
            with open(name, encoding="utf-8") as file:
                words = file.read().split()
            self.pieces += [" ".join(words[at : at + 90]) for at in range(0, len(words), 70)]
        self.encoder = SentenceTransformer(os.environ["EMBEDDER"])
        self.matrix = self.encoder.encode(self.pieces, convert_to_tensor=True)

    def chat(self, history):
        return self.client.messages.create(model="any", max_tokens=99, messages=history).content[-1].text

    def search_docs(self, text):
        hits = util.semantic_search(self.encoder.encode(text, convert_to_tensor=True), self.matrix, top_k=2)[0]
        return " / ".join(self.pieces[hit["corpus_id"]] for hit in hits) if hits[0]["score"] > 0.2 else "Nothing."

    def calculate(self, text):
        product = re.fullmatch(r"(\d+) \* (\d+)", text)
        return f"{int(product[1]) * int(product[2]):,}" if product else "I can only multiply."

    def go(self, task, advice):
        opening = f"Use search_docs and calculate. Quote what you find. Advice: {advice}. The task: {task}"
        history, known = [{"role": "user", "content": [{"type": "text", "text": opening}]}], task
        for _ in range(6):
            fields = {}
            for line in self.chat(history).splitlines():
                key, _, fields[key] = line.partition(": ")
                if key in ("INPUT", "ANSWER"):
                    break
            if "TOOL" not in fields:
                return fields.get("ANSWER", NO), fields.get("EVIDENCE", "(no quotation)"), known
            use = {"search_docs": self.search_docs, "calculate": self.calculate}.get(fields["TOOL"], lambda _: "What?")
            outcome = use(fields["INPUT"])
            known += " " + outcome
            history.append({"role": "assistant", "content": f"I used {fields['TOOL']}."})
            history.append({"role": "user", "content": f"It gave {outcome}"})
        return NO, "", known


def digits(text):
    return set(re.findall(r"\d+", text.replace(",", "")))


bot, advice = Bot(sys.argv[1]), "none"
for _ in range(3):
    said, quoted, known = bot.go(sys.argv[2], advice)
    wrong = ["a false quotation"] * (quoted not in known) + ["a stray figure"] * bool(digits(said) - digits(known))
    if said == NO or not wrong:
        print(said)
        sys.exit(0)
    print("That did not pass:", said, file=sys.stderr)
    advice = bot.chat([{"role": "user", "content": f"This has {wrong}: {said} What would you advise?"}])
print(NO)
