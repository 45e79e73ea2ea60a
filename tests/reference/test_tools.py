import string
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundup import set_today
from groundup.reference import calculate, days_until, get_current_date, recall, remember, run_tool


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("4,500 * 0.22", "990"),
        ("$180 * 4", "720"),
        ("15% * 200", "30"),
        ("15% of 200", "30"),
        ("2^10", "1024"),
        ("6 × 7", "42"),
        ("6 x 7 =", "42"),
        ("0.1 + 0.2", "0.3"),
        ("1,000,000 ÷ 8", "125000"),
        ("17 % 5", "2"),
        ("-7 // 2", "-4"),
        ("1 / 3", "0.3333333333"),
        ("1 / 3 * 3", "1"),
        ("05 + 100.05", "105.05"),
        ("1,050 + 1", "1051"),
        ("0.00000000000002 / 2", "0.00000000000001"),
        ("10^25 + 1", "1" + "0" * 24 + "1"),
        ("4 ^ 0.5", "2"),
        ("0 * -1", "0"),
        ("₹1,50,000 / 12", "12500"),
        ("80 * (1 + 25%)", "100"),
        ("80 * (1 - 10% - 15%)", "60"),
        ("80 * (100% + 25%)", "100"),
        ("80 + 25% * 80", "100"),
        ("80 + 25% of 80", "100"),
        ("1200 * (1 + 12% / 12)", "1212"),
        ("50%^2", "0.25"),
    ],
)
def test_calculate(expression, value):
    assert calculate(expression) == value


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9**9**9", "300 digits"),
        ("10^300", "300 digits"),
        ("9" * 301, "300 digits"),
        ("1e999", "300 digits"),
        ("1/0", "zero"),
        ("0/0", "zero"),
        ("5 % 0", "zero"),
        ("price * 2", "price is a name"),
        ("abs(-1)", "call"),
        ("__import__('os').getcwd()", "call"),
        ("(" * 1000 + "1" + ")" * 1000, "500 characters"),
        ("(" * 240 + "1" + ")" * 240, "brackets"),
        ("(-8) ^ 0.5", "no real value"),
        ("", "not arithmetic"),
        ("1,5 + 1", "not arithmetic"),
        ("'a' * 9", "not arithmetic"),
        ("True + 1", "not arithmetic"),
        ("~5", "not arithmetic"),
        ("80 + 25%", "ambiguous"),
        ("$80 - 25 %", "ambiguous"),
        ("25% + 80", "ambiguous"),
        ("4 * 20 + (10% + 15%)", "ambiguous"),
        ("2 * (80 + -25%)", "ambiguous"),
    ],
)
def test_calculate_names_the_cause(expression, cause):
    result = calculate(expression)
    assert result.startswith("error")
    assert cause in result


def _combine(parts):
    (left, a), sign, (right, b) = parts
    return f"({left} {sign} {right})", {"+": a + b, "-": a - b, "*": a * b}[sign]


NUMBERS = st.integers(0, 10**6).map(lambda cents: (f"${cents / 100:,.2f}", Fraction(cents, 100)))
SUMS = st.recursive(NUMBERS, lambda sums: st.tuples(sums, st.sampled_from("+-*"), sums).map(_combine), max_leaves=5)


@given(SUMS)
def test_calculate_is_exact(pair):
    assert Fraction(calculate(pair[0])) == pair[1]


@given(st.text(alphabet=string.digits + "+-*/^%().,$ejx_\n\0", max_size=30) | st.text(max_size=30))
def test_calculate_gives_a_number_or_an_error(text):
    result = calculate(text)
    assert result.startswith("error: ") or Fraction(result) is not None


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("2027-07-04", "111"),
        ("July 4th", "111"),
        ("4 July", "111"),
        ("the 4th of July, 2027", "111"),
        ("Jul. 4", "111"),
        ("New Year", "292"),
        ("New Year's Day", "292"),
        ("March 15", "0"),
        ("March 14", "365"),
        ("February 29", "351"),
        ("2027-03-10", "-5"),
        ("25/12", "285"),
        ("12/25/2027", "285"),
    ],
)
def test_days_until(text, days):
    set_today("2027-03-15")
    assert days_until(text) == days


@pytest.mark.parametrize(
    ("text", "cause"),
    [("03/04", "ambiguous"), ("3.4.2027", "ambiguous"), ("February 30", "calendar"), ("soon", "not a date")],
)
def test_days_until_names_the_cause(text, cause):
    assert days_until(text).startswith("error")
    assert cause in days_until(text)


def test_the_date_tool_ignores_its_input():
    set_today("2030-01-02")
    assert get_current_date() == run_tool("get_current_date", "none") == "2030-01-02"


def test_a_newer_fact_replaces_an_older():
    remember("budget=3000")
    remember("Budget = 2000")
    assert recall("budget") == "2000"
