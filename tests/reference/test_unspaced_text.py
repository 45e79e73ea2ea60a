"""Chinese and Japanese put no spaces between words, nor after a full stop."""

import pytest

from groundup.reference import bm25_search, build_bm25, chunk_by_sentence, split_sentences, tokenize

TEXTS = [
    "员工每年有二十天带薪年假。",
    "酒店费用每晚最多八百元。",
    "ビジネスホテルは経費になります。",
    "パスワードは16文字以上です。",
]


@pytest.mark.parametrize(
    ("query", "best"), [("年假有几天？", 0), ("酒店多少钱", 1), ("ホテル", 2), ("ﾊﾟｽﾜｰﾄﾞの長さは？", 3), ("１６", 3)]
)
def test_a_keyword_is_found(query, best):
    index = build_bm25([{"id": str(number), "title": "", "text": text} for number, text in enumerate(TEXTS)])
    assert bm25_search(query, index)[0].doc["text"] == TEXTS[best]


def test_other_writing_keeps_its_words():
    assert tokenize("用VPN登录, 연차 휴가 café") == ["用", "vpn", "登", "录", "연차", "휴가", "café"]


@pytest.mark.parametrize(
    "sentences",
    [
        TEXTS,
        ["真的吗？！", "是的!", "iPhone也可以。"],
        ["他说：“可以。”", "费用是3.5元。"],
        ["「はい。」と答えた。", "「いいえ。」", "次へ。"],
    ],
)
@pytest.mark.parametrize("gap", ["", "\n"])
def test_sentences_end_at_their_own_stops(sentences, gap):
    assert split_sentences(gap.join(sentences)) == sentences


@pytest.mark.parametrize(("stop", "longest"), [("。", 90), ("，", 200), ("", 200)])
def test_chunks_fit_the_embedder_and_lose_nothing(stop, longest):
    text = f"员工每年有二十天带薪年假{stop}" * 100
    chunks = chunk_by_sentence(text, 40)
    assert longest / 2 < max(map(len, chunks)) <= longest + 1
    assert all(chunk.endswith(stop) for chunk in chunks)
    assert "".join(chunks).replace(" ", "") == text
