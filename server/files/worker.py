"""The process behind `apart`: a job on standard input, its result or refusal on standard output."""

import json
import sys
from importlib import import_module

from pydantic_core import to_json

from buzzroom.server.files.apart import MAX_MEMORY_BYTES, REFUSED_EXIT_CODE
from buzzroom.server.files.remarks import FileError


def main() -> None:
    if sys.platform == "linux":
        import resource

        # openpyxl imports NumPy where it is installed, whose threads would reserve most of that memory.
        sys.modules["numpy"] = None  # type: ignore[assignment]
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        most = MAX_MEMORY_BYTES if hard == resource.RLIM_INFINITY else min(MAX_MEMORY_BYTES, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
    module, name, language, options = json.loads(sys.stdin.buffer.readline())
    try:
        output = getattr(import_module(module), name)(sys.stdin.buffer.read(), language, **options)
    except FileError as error:
        sys.stdout.buffer.write(to_json([str(error), error.untyped, error.tables]))
        sys.exit(REFUSED_EXIT_CODE)
    sys.stdout.buffer.write(output)
