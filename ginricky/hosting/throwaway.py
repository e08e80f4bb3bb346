"""For sites that are not real: development, the tests and the soak."""

import os
from pathlib import Path

from ginricky.hosting import environment


def use_only(folder: Path | str) -> None:
    """Keep the site in `folder`, and forget whatever leads to a real one. Call before settings are read."""
    for name in environment.names_set():
        del os.environ[name]
    os.environ["GINRICKY_DATA"] = str(folder)
