"""The process that makes a daily backup, at low priority. If it fails, it prints one line for the log."""

import os
import sys

# Low enough to give way to moves, and not so low that a busy machine never finishes.
_NICENESS = 10


def _main() -> int:
    if sys.platform != "win32":
        os.nice(_NICENESS)  # before the imports, which are most of a small site's backup
    import django

    django.setup()
    from ginricky.hosting.backups import BackupError, daily
    from ginricky.hosting.logs import describe

    try:
        daily.make_if_due()
    except BackupError as error:
        print(error)
    except OSError as error:
        print(f"Cannot write in {daily.folder()}: {error.strerror}.")
    except Exception as error:  # whose own text may quote a row
        print(f"{describe(error)}. `ginricky backup FILE` shows more.")
    else:
        return 0
    return 1


if __name__ == "__main__":
    sys.exit(_main())
