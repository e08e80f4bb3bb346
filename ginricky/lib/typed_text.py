"""What one player types for another to read."""

import unicodedata

from ginricky.lib.refusals import Refused


def tidy_text(text: str, *, what: str, most: int) -> str:
    """Returns it trimmed, with plain line breaks. `what` starts a refusal, as in "A message"."""
    text = "\n".join(text.strip().splitlines())
    for character in text:
        if unicodedata.category(character) in ("Cc", "Cs") and character not in "\n\t":
            raise Refused(f"{what} cannot hold U+{ord(character):04X}, which is not text.")
    if len(text) > most:
        raise Refused(f"{what} can have at most {most:,} characters, and this has {len(text):,}.")
    return text
