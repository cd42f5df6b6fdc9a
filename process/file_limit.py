"""The limit on open files. macOS starts a process with 256, and Linux often with 1,024."""

import sys
from contextlib import suppress

MOST_FILES = 1_048_576
MOST_FILES_ON_MACOS = 10_240


def raise_file_limit() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS calls its hard limit unlimited, yet refuses most values.
        for wanted in (MOST_FILES if hard == resource.RLIM_INFINITY else hard, MOST_FILES_ON_MACOS):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
                return
