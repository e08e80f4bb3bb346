"""The usual allowance of 1,024 open files would cap the players online."""

import sys
from contextlib import suppress

from ginricky.lib import limits


def allow_many_sockets() -> None:
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = limits.OPEN_FILES if most == resource.RLIM_INFINITY else min(most, limits.OPEN_FILES)
        # macOS says that there is no limit, and then refuses anything over one that it does not tell.
        while allowed != resource.RLIM_INFINITY and wanted > allowed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
                return
            wanted //= 2
