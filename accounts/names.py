"""Names may be in any script. Two names are the same if their keys are."""

import unicodedata

from django.core.exceptions import ValidationError

# Persian and Indic spelling need the zero-width joiners.
_PUNCTUATION = " _-.'’·\u200c\u200d"
_INVISIBLE_LETTERS = "\u034f\u115f\u1160\u17b4\u17b5"


def tidy_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def name_key(name: str) -> str:
    folded = tidy_name(name).replace("’", "'").replace("ı", "i").casefold().replace("i\u0307", "i")
    return tidy_name("".join(filter(_is_visible, folded)))


def _is_visible(character: str) -> bool:
    return not (
        unicodedata.category(character) in ("Cc", "Cf", "Cs")
        or character in _INVISIBLE_LETTERS
        or "VARIATION SELECTOR" in unicodedata.name(character, "")
    )


def validate_name(name: str) -> None:
    for character in name:
        if unicodedata.category(character)[0] not in "LMN" and character not in _PUNCTUATION:
            raise ValidationError(
                f"A name cannot contain {character!r}. Use letters, digits, spaces and _ - . '"
            )
    if not any(character.isalnum() for character in name_key(name)):
        raise ValidationError("A name needs at least one letter or digit.")
