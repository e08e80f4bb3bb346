"""For sites that are not real: development, the tests and the soak."""

import os
from pathlib import Path


def use_only(folder: Path | str) -> None:
    """Keep the site in `folder`, and forget whatever leads to a real one. Call before settings are read."""
    for name in list(os.environ):
        if name.startswith("GINRICKY_") or name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
            del os.environ[name]
    os.environ["GINRICKY_DATA"] = str(folder)
