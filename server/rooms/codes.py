"""Room codes: easy to read from a sofa, forgiving to type, and never a rude word."""

import re
import secrets

# No vowels, so no words; and of each group of look-alikes, one letter at most.
ALPHABET = "BCDFGHJKMNPRSTVWXZ"
SHORTEST = 4
LONGEST = 8
# Of all the codes of a length, at most one in so many is a room's, so that guessing finds few.
SPARSENESS = 2000

_LOOK_ALIKES = str.maketrans("8OQ0652U", "BDDDGSZV")
_RUDE = re.compile(
    "F[CKV]K|FKN|FCN|FGT|[CK]NT|[CDS]CK|D[MV]N|SHT|SHH|PSS|PRN|PNS|NGG|NGR|NZ|KKK|HH|SS|WTF|STF|GTF|TWT|WNK|"
    "BTCH|BDSM|JZZ|SX|XXX|RTRD|SPZ|CRP|FFS|MF|BJ|VG|CVM|CVNT|FVC|DVMB|WHR|HRNY|SMD|KMS"
)


def length_for(rooms: int) -> int:
    """How long a new code is, on a server that has so many rooms."""
    fitting = (n for n in range(SHORTEST, LONGEST) if len(ALPHABET) ** n >= rooms * SPARSENESS)
    return next(fitting, LONGEST)


def new_code(length: int = SHORTEST) -> str:
    while True:
        code = "".join(secrets.choice(ALPHABET) for _ in range(length))
        if not _RUDE.search(code):
            return code


def read_code(typed: str) -> str | None:
    """The code that someone meant, or None if it cannot be one."""
    code = re.sub(r"[\s-]", "", typed[: 4 * LONGEST]).upper().translate(_LOOK_ALIKES)
    return code if SHORTEST <= len(code) <= LONGEST and set(code) <= set(ALPHABET) else None
