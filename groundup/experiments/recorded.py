"""The conditions under which every whole-set experiment was recorded."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from acme_datasets import HANDBOOK
from groundup.models import use_model
from groundup.reference import Library, build_library, search_docs
from groundup.state.clock import course_date
from groundup.state.notices import without_warnings


@contextmanager
def as_recorded() -> Iterator[None]:
    """Inside the block, the model is the default one and the date is the course's, whatever your settings."""
    with use_model("local"), course_date(), without_warnings():
        yield


@cache
def handbook_library() -> Library:
    return build_library(HANDBOOK)


@cache
def handbook_search(query: str) -> str:
    """Arms repeat each other's searches, and the hand-written dot product is slow."""
    return search_docs(query, handbook_library())
