import random

import pytest
from asking import said

from groundup import Scripted, use_model
from groundup.assistant import Assistant, Chat
from groundup.assistant.chat import bytes_in
from groundup.models import chat_text
from groundup.models.local.llama_cpp import WINDOW
from groundup.models.request import Reply
from groundup.reference import FOLLOW_UP_RULE
from groundup.views.chat import show_response

DOG, CAT = said("A collar.", "A dog must wear a collar."), said("€7", "A cat costs €7 per day.")


def test_a_follow_up_is_answered_as_a_whole_question_which_is_shown(folder):
    chat = Chat(Assistant.open(folder))
    with use_model(Scripted([DOG, "What does a <i>cat</i> cost?", CAT])) as model:
        assert chat.ask("What must a dog wear?").rewritten == ""
        response = chat.ask("And the other, how much?")
    assert str(response).startswith("(Taken as: What does a <i>cat</i> cost?)\n€7")
    assert "Taken as: What does a &lt;i&gt;cat" in show_response(response).html
    assert "What must a dog wear?" not in chat_text(model.calls[-1])
    assert [question for question, _ in chat.turns] == ["What must a dog wear?", "What does a <i>cat</i> cost?"]


def test_a_long_question_is_not_rewritten(folder):
    chat = Chat(Assistant.open(folder))
    with use_model(Scripted([DOG, CAT])):
        chat.ask("What must a dog wear?")
        assert chat.ask("What does a cat cost? " * 30).answer == "€7"


def test_a_failed_question_leaves_the_history_as_it_was(folder):
    chat = Chat(Assistant.open(folder))
    with use_model(Scripted([DOG])):
        chat.ask("What must a dog wear?")
        with pytest.raises(Exception, match="(?i)script"):
            chat.ask("And a cat?")
    assert chat.turns == [("What must a dog wear?", "A collar.")]


def test_no_conversation_overflows_the_window(folder):
    draw, sizes = random.Random(0), []

    class Wordy:
        name = "wordy"

        def complete(self, request):
            if request.messages[0]["content"] == FOLLOW_UP_RULE:
                sizes.append(bytes_in(chat_text(request.messages)) + request.max_tokens)
                return Reply("What does a cat cost?", False)
            return Reply(said("猫" * draw.choice([1, 100, 900]), "A cat costs €7 per day."), False)

    chat = Chat(Assistant.open(folder))
    with use_model(Wordy()):
        for _ in range(150):
            chat.ask("What does a cat cost? " + "🐈" * draw.choice([0, 90, 3000]))
    assert len(sizes) > 30 and 2_000 < max(sizes) < WINDOW / 2
