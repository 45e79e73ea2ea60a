"""The check runner, and each lesson's cases, hints and known mistakes."""

from groundup.checks.api import CheckFailed, check, hint, mine, solution
from groundup.checks.misses import use_reference

__all__ = ["CheckFailed", "check", "hint", "mine", "solution", "use_reference"]
