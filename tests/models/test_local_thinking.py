"""A local model that thinks. Its tokenizer and template are real, and the tokens that it writes are scripted."""

import pytest
from test_local import WORDS, asking, save_tiny_model

from groundup import GroundupError

PLAIN = "{% for message in messages %}{{ message.content }} {% endfor %}"
OPENED = PLAIN + "<think>\n"


@pytest.fixture(params=[False, True], ids=["plain tags", "special tags"])
def writing(request, tmp_path):
    import torch
    import transformers

    from groundup.models.local.transformers_model import TransformersModel

    save_tiny_model(tmp_path)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path)
    tokenizer.add_tokens(["<think>", "</think>"], special_tokens=request.param)
    tokenizer.save_pretrained(tmp_path)

    def writing(text, template=PLAIN):
        model = TransformersModel(str(tmp_path))
        model.tokenizer.chat_template, model.limits = template, []

        def generate(output, max_new_tokens, stopping_criteria, **_):
            model.limits.append(max_new_tokens)
            for token in model.tokenizer.encode(f"{text} {WORDS[-1]}", add_special_tokens=False)[:max_new_tokens]:
                output = torch.cat([output, torch.tensor([[token]])], dim=1)
                if stopping_criteria[0](output):
                    break
            return output

        model.network.generate = generate
        return model

    return writing


@pytest.mark.parametrize(
    ("written", "template"),
    [("a b </think> c d", PLAIN), ("a b </think> c d", OPENED), ("<think> a b </think> c d", PLAIN), ("c d", PLAIN)],
)
def test_the_answer_is_what_follows_the_thinking(writing, written, template):
    assert writing(written, template).complete(asking("a")) == ("c d", False)


@pytest.mark.parametrize(("opening", "template"), [("", OPENED), ("<think>", PLAIN)])
def test_a_stop_string_ends_the_answer_and_not_the_thinking(writing, opening, template):
    model = writing(f"{opening} a e b </think> c e d", template)
    assert model.complete(asking("a", stop=("e",))) == ("c", False)


@pytest.mark.parametrize("max_tokens", [3, 6], ids=["cut in the thinking", "cut in the answer"])
def test_thinking_that_uses_up_the_tokens_is_given_what_room_the_window_has(writing, capsys, max_tokens):
    model = writing("a b a b </think> c d", OPENED)
    assert [model.complete(asking("a", max_tokens=max_tokens)).text for _ in range(2)] == ["c d", "c d"]
    assert model.limits == [max_tokens, 398, 398]
    assert capsys.readouterr().err.count("thinks before it answers") == 1


@pytest.mark.parametrize("written", ["a b " * 300, "a b", "a b </think>"], ids=["endless", "unclosed", "closed"])
def test_a_draft_and_nothing_more_is_no_answer(writing, written):
    with pytest.raises(GroundupError, match="gave no answer"):
        writing(written, OPENED).complete(asking("a"))


def test_a_template_with_a_switch_is_told_not_to_think(writing):
    model = writing("c d", PLAIN + "{% if enable_thinking is not false %}<think>{% endif %}")
    assert model.complete(asking("a")).text == "c d"
