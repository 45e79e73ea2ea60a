"""Words and sentences, in any alphabet."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import snowballstemmer

from groundup.reference.given.types import Doc

# Chinese and Japanese put no spaces between words.
_HAN = r"\u2e80-\u2fd5々〇\u3021-\u3029\u3038-\u303b\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufad9\U00020000-\U0003ffff"
_KANA = r"ぁ-ゖゝ-ゟァ-ヺー-ヿ\u31f0-\u31ff\u32d0-\u32fe\u3300-\u3357ｦ-ｯｱ-ﾝ\U0001aff0-\U0001b167"
_UNSPACED = f"[{_HAN}{_KANA}]"
_MARK = r"[\u0300-\u036f\u302a-\u302f\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef]"
_CHARACTER = re.compile(f"{_UNSPACED}{_MARK}*")
_OTHER_WIDTH = re.compile(r"[\uff01-\uff9f]+")  # wide Latin letters and digits, and narrow kana
_CHARACTERS_A_WORD = 2
_LONGEST = 200  # characters; the embedder reads each as a token, and stops at 256
_STRETCH = re.compile(rf".{{1,{_LONGEST}}}$|.{{1,{_LONGEST}}}[、，；\s]|.{{{_LONGEST}}}")
_CLOSER = r"[」』）】》\"”’)*]"
_SENTENCE_END = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|St|Inc|vs|e\.g|i\.e|[A-Z]\.[A-Z]|[ap]\.m)|(?:^|(?<=\n))[ \t]*\d+)\.(?=\s)"  # not an end
    # No space follows these stops. In Japanese, a quotation runs on into "と".
    rf"|(?P<end>(?:[。｡！？]|(?<={_UNSPACED})[!?]){_CLOSER}{{0,4}}(?![。｡！？!?]|{_CLOSER}|(?<=[」』])(?:と|って))"
    r"|(?=\n[^\S\n]*\n)"  # a blank line
    r"|(?=\n[ \t]*(?:[|#]|[-*+] |\d+\. )))"  # a table row, a heading or a list item
    r"|(?P<spaced>[.!?][\"'”’)*]*(?=\s))"
)
_NEXT_CHARACTER = re.compile(r"\s*(.?)")


def is_word_character(character: str) -> bool:
    """Say whether a character is a letter, a digit, or a mark such as an accent or a vowel sign."""
    return unicodedata.category(character)[0] in "LNM"


def standard_form(text: str) -> str:
    """Return the text in lower case, with one spelling for characters that have two, such as é.

    Each Chinese or Japanese character is set apart by spaces, so that it counts as a word.
    """
    text = _OTHER_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return _CHARACTER.sub(r" \g<0> ", unicodedata.normalize("NFC", text.lower()))


def count_words(text: str) -> int:
    """Return the number of words in a text. Two Chinese or Japanese characters count as one."""
    spaced, characters = _CHARACTER.subn("", text)
    return len(spaced.split()) + characters // _CHARACTERS_A_WORD


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Return an English word without its ending, so that "hotels" and "hotel" match."""
    return str(snowballstemmer.stemmer("english").stemWord(word))


def split_sentences(text: str) -> list[str]:
    """Return the sentences of a text. A table row or a list item counts as one."""
    ends = [0, *_sentence_ends(text), len(text)]
    sentences = [" ".join(text[start:end].split()) for start, end in zip(ends, ends[1:])]
    return [piece for sentence in sentences if sentence for piece in _in_stretches(sentence)]


def _sentence_ends(text: str) -> Iterator[int]:
    for match in _SENTENCE_END.finditer(text):
        following = _NEXT_CHARACTER.match(text, match.end()) if match["spaced"] else None
        if match["end"] is not None or (following and not following[1].islower()):
            yield match.end()


def _in_stretches(sentence: str) -> list[str]:
    """Cut up a very long unspaced sentence, at a comma if it has one. A chunker that cuts at spaces could not."""
    if len(_CHARACTER.findall(sentence)) <= _LONGEST:
        return [sentence]
    return [stretch.strip() for stretch in _STRETCH.findall(sentence)]


def full_text(doc: Doc) -> str:
    """Return a document's title and text as one string."""
    return f"{doc['title']}: {doc['text']}" if doc.get("title") else doc["text"]
