"""A transformers folder, on a tiny random network."""

import pytest

from groundup import GroundupError, ask, use_model
from groundup.models.request import Request, TokenRequest

WORDS = [*"abcdefghijkl", "<end>"]


def save_tiny_model(folder):
    import tokenizers
    import torch
    import transformers

    core = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: n for n, word in enumerate(WORDS)}, unk_token="a"))
    core.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<end>")
    tokenizer.chat_template = "{% for message in messages %}{{ message.content }} {% endfor %}"
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model(
        "llama", vocab_size=12, num_key_value_heads=2, max_position_embeddings=400, initializer_range=0.3, **sizes
    )
    config.update({"eos_token_id": None, "bos_token_id": None})
    network = transformers.AutoModelForCausalLM.from_config(config).eval()
    network.save_pretrained(folder)
    return network


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    from groundup.models.local.transformers_model import TransformersModel

    save_tiny_model(folder := tmp_path_factory.mktemp("tiny"))
    return TransformersModel(str(folder))


def asking(text, **settings):
    return Request("tiny", [{"role": "user", "content": text}], **{"max_tokens": 30, **settings})


@pytest.mark.filterwarnings("ignore:A reply was cut off")
def test_a_folder_gives_what_plain_generate_does(tmp_path):
    import torch

    written = save_tiny_model(tmp_path).generate(torch.tensor([[0, 1, 2]]), max_new_tokens=9, do_sample=False)
    with use_model(f"local:{tmp_path}"):
        assert ask("a b c", max_tokens=9) == " ".join(WORDS[token] for token in written[0, 3:])


def test_a_seed_fixes_a_sample(model):
    texts = [model.complete(asking("a b c", temperature=1.0, seed=seed)).text for seed in (1, 1, 2)]
    assert texts[0] == texts[1] != texts[2]


def test_a_stop_string_ends_the_reply(model):
    whole = model.complete(asking("a b c")).text
    assert model.complete(asking("a b c", stop=(whole[6],))) == (whole.partition(whole[6])[0].strip(), False)


def test_a_prompt_beyond_the_window_is_an_error_and_a_reply_beyond_it_is_cut_off(model):
    with pytest.raises(GroundupError, match="window of 400"):
        model.complete(asking("a " * 400))
    text, truncated = model.complete(asking("a " * 390))
    assert (len(text.split()), truncated) == (10, True)


def test_a_folder_that_is_no_chat_model(tmp_path):
    with use_model(f"local:{tmp_path}"), pytest.raises(GroundupError, match="GROUNDUP_MODEL"):
        ask("Hi")


def test_the_first_tokens_begin_the_reply(model):
    request = asking("a b c", max_tokens=1)
    tokens = model.first_tokens(TokenRequest(request.model, request.messages))
    assert len(tokens) == 10 and max(tokens.values()) < 0
    assert max(tokens, key=tokens.get) == model.complete(request).text
