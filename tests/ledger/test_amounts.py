import pytest
from hypothesis import given
from hypothesis import strategies as st

from ginricky.lib import limits
from ginricky.lib.money import format_money
from ginricky.lib.refusals import Refused
from ledger.amounts import parse_amount


@pytest.mark.parametrize(
    ("cents", "spellings"),
    [
        (1250, ["12,50", "12.5", "$12.50", " 12.50 ", "12,5 $", "USD 12.50", "１２．５０", "١٢٫٥٠", "1250¢"]),
        (125_000, ["1,250.00", "1.250,00", "1 250", "1\u202f250,00", "1'250.00", "1250", "1250,-"]),
        (50, [".5", "0,50", "0.500", "50 cents"]),
        (12_500_000, ["1,25,000", "125,000.00"]),
    ],
)
def test_amounts_as_people_type_them(cents, spellings):
    assert [parse_amount(typed) for typed in spellings] == [cents] * len(spellings)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1,000", "Do you mean 1000 or 1.00"),
        ("-5", "negative"),
        ("(5)", "negative"),
        ("NaN", "not an amount"),
        ("1e3", "not an amount"),
        ("5²", "not an amount"),
        ("0", "more than zero"),
        ("1.005", "three decimals"),
        ("0.0001", "more than two decimals"),
        ("1,2,3", "out of place"),
        ("€5", "another currency"),
        ("1000000.01", "at most"),
        ("9" * 5000, "at most 40 characters"),
        (" ", "Type the amount"),
    ],
)
def test_refusals_name_the_cause(typed, cause):
    with pytest.raises(Refused, match=cause):
        parse_amount(typed)


@given(st.integers(1, limits.PAYMENT_CENTS))
def test_an_amount_as_the_site_shows_it_reads_back(cents):
    assert parse_amount(format_money(cents)) == cents


@given(st.text("0123456789.,' -+$€¢ce\0٣½", max_size=12))
def test_any_text_is_whole_cents_or_refused(typed):
    try:
        cents = parse_amount(typed)
    except Refused:
        return
    assert 0 < cents <= limits.PAYMENT_CENTS
