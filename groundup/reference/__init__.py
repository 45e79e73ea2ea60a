"""The answers to the exercises, and the code that learners are given. All that a lesson's module defines is here."""

from groundup.reference.given.arithmetic import arithmetic_in, evaluate_arithmetic, format_number
from groundup.reference.given.code_risks import risky_uses, telling_result
from groundup.reference.given.contradictions import contradicts
from groundup.reference.given.dates import parse_date
from groundup.reference.given.flaws import follows_from, schema_flaws, verdict_from
from groundup.reference.given.memory_table import MemoryTable, memory_frozen
from groundup.reference.given.numbers import numbers_in
from groundup.reference.given.refusals import is_refusal, refuses
from groundup.reference.given.replies import as_number, find_code, find_json, tidy_reply, up_to_call
from groundup.reference.given.run_log import append_run, read_log
from groundup.reference.given.run_record import run_record
from groundup.reference.given.sandbox import run_python
from groundup.reference.given.settings_file import bad_value, parse_yaml, unknown_key
from groundup.reference.given.turns import as_turns, worked_prompt
from groundup.reference.given.types import *
from groundup.reference.given.words import (
    count_words,
    full_text,
    is_word_character,
    split_sentences,
    standard_form,
    stem,
)
from groundup.reference.lesson00 import *
from groundup.reference.lesson01 import *
from groundup.reference.lesson02 import *
from groundup.reference.lesson03 import *
from groundup.reference.lesson04 import *
from groundup.reference.lesson05 import *
from groundup.reference.lesson06 import *
from groundup.reference.lesson07 import *
from groundup.reference.lesson08 import *
from groundup.reference.lesson09 import *
from groundup.reference.lesson10 import *
from groundup.reference.lesson11 import *
from groundup.reference.lesson12 import *
from groundup.reference.lesson13 import *
from groundup.reference.lesson14 import *
from groundup.reference.lesson15 import *
from groundup.reference.lesson15_passages import passages_of
from groundup.reference.lesson16 import *
from groundup.reference.lesson17 import *
from groundup.reference.lesson18 import *
from groundup.reference.lesson19 import *
from groundup.reference.lesson19_graph import LoopState, MemoryNodes, open_checkpoints, opening_state
from groundup.reference.lesson19_mem0 import USER, Mem0Table, as_memory
from groundup.reference.lesson20 import *
from groundup.reference.lesson21 import *
from groundup.reference.lesson22 import *
from groundup.reference.lesson23 import *
from groundup.reference.lesson24 import *
from groundup.reference.lesson26 import *
from groundup.state.names import own_names as _own_names

__all__ = _own_names(globals())  # noqa: PLE0605
