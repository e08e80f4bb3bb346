"""Reading an amount as people type it. What could mean two things is asked about, never guessed."""

import re
import unicodedata
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_currency_name, get_currency_symbol, get_territory_currencies, is_currency
from django.conf import settings

from ginricky.lib import limits
from ginricky.lib.money import format_money
from ginricky.lib.refusals import Code, Refused

_HOW = "Type it in digits, like 12.50."
_MARKS = str.maketrans("٫٬。、’‘ʼ`−–—‐‒", ".'.,''''-----")
_CENT_SIGNS = ("¢", "c", "ct", "cent", "cents")
_PARTS = re.compile(r"\+? ?(?P<before>\D*?) ?(?P<number>[.,]?\d(?:[\d.,' ]*\d)?)[.,]? ?(?P<after>\D*)")
# In threes, or the Indian way: 1,25,000.
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")


def parse_amount(typed: str) -> int:
    """Whole cents, or Refused with the cause."""
    if len(typed) > limits.AMOUNT_LENGTH:
        raise Refused(f"An amount can have at most {limits.AMOUNT_LENGTH} characters.")
    text = _plain(typed)
    if not text:
        raise Refused("Type the amount, like 12.50.")
    text = re.sub(r"(?<=\d)[.,:]-{1,2}(?!\d)", "", text)  # 12,- is twelve exactly
    if re.fullmatch(r"\D*-\D*\d[^-]*|[^-]*\d ?-|\(.*\d.*\)", text):
        raise Refused("An amount cannot be negative. For money that went the other way, change who paid.")
    if (infix := re.fullmatch(r"(\d+) ?([^\d\s.,']+) ?(\d\d)", text)) and _is_own_sign(infix[2]):
        text = f"{infix[1]}.{infix[3]}"  # 12€50
    # Normalising would turn 5² into 52.
    if not (parts := _PARTS.fullmatch(text)) or any(unicodedata.category(c) == "No" for c in typed):
        raise Refused(f"“{typed.strip()}” is not an amount. {_HOW}")
    number, before, after = parts["number"], parts["before"], parts["after"]
    if after.casefold() in _CENT_SIGNS and not before:
        if not number.isdigit():
            raise Refused(f"“{typed.strip()}” is not a whole number of cents. {_HOW}")
        return check_amount(int(number))
    if re.search(r"[^\W\d]\.\d", text):  # Rs.50 is fifty, but USD.50 may be half of one
        raise Refused(f"Is the point in “{typed.strip()}” a decimal point? Type the number alone.")
    for sign in filter(None, (before, after)):
        _check_sign(sign)
    return check_amount(_cents(number))


def check_amount(cents: int) -> int:
    if cents <= 0:
        raise Refused(f"A payment must be more than zero: at least {format_money(1)}.", code=Code.BAD_AMOUNT)
    if cents > limits.PAYMENT_CENTS:
        raise Refused(
            f"One payment can be at most {format_money(limits.PAYMENT_CENTS)}.", code=Code.BAD_AMOUNT
        )
    return cents


def _plain(typed: str) -> str:
    """ASCII digits and marks, single spaces, and none of the invisible characters that pasting brings."""
    visible = (c for c in unicodedata.normalize("NFKC", typed) if unicodedata.category(c) != "Cf")
    text = "".join(str(unicodedata.decimal(c, c)) for c in visible)
    return " ".join(text.translate(_MARKS).split())


def _cents(number: str) -> int:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number):
        whole, fraction = number[:-4], number[-3:]
        if fraction.endswith("0"):
            raise Refused(
                f"Do you mean {whole}{fraction} or {whole}.{fraction[:2]}? "
                f"“{number}” can be either, so type the one you mean."
            )
        raise Refused(
            f"“{number}” has three decimals, and cents have two. "
            f"If you mean {whole}{fraction}, type it without the separator."
        )
    if number.isdigit() or _GROUPED.fullmatch(number):
        whole, fraction = number, ""
    else:
        split = re.fullmatch(r"(.*)([.,])(\d+)", number)
        if not split or split[2] in split[1] or not re.fullmatch(rf"{_GROUPED.pattern}|\d*", split[1]):
            raise Refused(f"The separators in “{number}” are out of place. Type it like 1250.00 or 1,250.00.")
        whole, fraction = split[1], split[3].rstrip("0")
    if len(fraction) > 2:
        raise Refused(f"“{number}” has more than two decimals, and amounts are whole cents.")
    return int(re.sub(r"\D", "", whole) + fraction.ljust(2, "0"))


def _check_sign(sign: str) -> None:
    if _is_own_sign(sign):
        return
    if is_currency(sign.upper()) or any(unicodedata.category(c) == "Sc" for c in sign):
        raise Refused(
            f"The books here are kept in {settings.CURRENCY}, and “{sign}” is another currency. "
            f"Type what it came to in {settings.CURRENCY}."
        )
    raise Refused(f"“{sign}” is not part of an amount in {settings.CURRENCY}. {_HOW}")


def _is_own_sign(sign: str) -> bool:
    key, code = _sign_key(sign), settings.CURRENCY
    return key in _english_signs(code) or key in _local_signs(code)


def _sign_key(sign: str) -> str:
    return re.sub(r"[ .]", "", _plain(sign)).casefold()


@cache
def _english_signs(code: str) -> set[str]:
    symbol = get_currency_symbol(code, "en")
    names = [get_currency_name(code, count, "en") for count in (1, 2)]
    signs = [code, symbol, *names, *(name.split()[-1] for name in names)]
    if unicodedata.category(bare := symbol[-1]) == "Sc":
        signs += [bare, code[:2] + bare, bare + code[:2], code + bare, bare + code]
    return set(map(_sign_key, signs))


@cache
def _local_signs(code: str) -> set[str]:
    """What the countries that use the currency write: kr, zł, Kč."""
    signs = set()
    for territory in get_global("territory_currencies"):
        if code in get_territory_currencies(territory):
            try:
                signs.add(_sign_key(get_currency_symbol(code, Locale.parse(f"und_{territory}"))))
            except (UnknownLocaleError, ValueError):
                continue
    return signs
