"""Authors become keyed hashes at import, shown under short readable names."""

import hashlib
import re
from functools import cache

from neat.corpus.privacy.name_scan import sign_of

_COLOURS = (
    "amber", "azure", "bronze", "cedar", "coral", "cream", "ebony", "fern", "gold", "hazel",
    "indigo", "ivory", "jade", "lemon", "lilac", "maple", "mint", "navy", "ochre", "olive",
    "pearl", "plum", "rose", "ruby", "rust", "sage", "sand", "silver", "slate", "teal",
)  # fmt: skip
_BIRDS = (
    "avocet", "crane", "curlew", "dove", "eagle", "egret", "falcon", "finch", "heron", "ibis",
    "jay", "kestrel", "kite", "lark", "linnet", "merlin", "oriole", "osprey", "owl", "petrel",
    "pipit", "plover", "puffin", "quail", "raven", "robin", "stork", "swift", "tern", "wren",
)  # fmt: skip
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
STAND_IN = re.compile(r"hidden-[0-9a-f]{12}")
# Reddit files a post on somebody's profile under the board "u_NAME", in its address too.
_PROFILE = re.compile(r"u_|(?:https?://[\w.]*reddit\.com)?/(?:r/u_|u/|user/)")


def unless_profile(place: str | None) -> str | None:
    """A board or an address, or None if it holds a member's name."""
    return None if place and _PROFILE.match(place) else place


def author_key(author: str, secret: str) -> str:
    """The same for the same author within a project, and useless without its secret."""
    keyed = _keyed(secret).copy()
    keyed.update(author.encode())
    return keyed.hexdigest()


@cache
def _keyed(secret: str) -> "hashlib.blake2b":
    return hashlib.blake2b(key=bytes.fromhex(secret), digest_size=12)


def pseudonym(key: str, member_id: int) -> str:
    """Such as "teal-heron-12". The member's number keeps it unique."""
    colour, bird = divmod(int(key, 16) % (len(_COLOURS) * len(_BIRDS)), len(_BIRDS))
    return f"{_COLOURS[colour]}-{_BIRDS[bird]}-{member_id}"


def is_pseudonym(name: str) -> bool:
    colour, _, rest = name.partition("-")
    bird, _, number = rest.partition("-")
    return colour in _COLOURS and bird in _BIRDS and number.isdecimal()


def name_key(name: str, secret: str) -> str:
    """The same for "Jo_Anne 84" and "joanne84": others write a name as they please."""
    letters = _NOT_ALPHANUMERIC.sub("", name).casefold()
    return f"{sign_of(name, secret):08x}" + author_key(f"\0{letters}", secret)


def spelling_of(name: str, secret: str) -> tuple[str, int]:
    """What finds a name in a text: its `name_key`, and its number of words."""
    return name_key(name, secret), len(name.split())


def sign_from(key: str) -> int:
    """The sign that a `name_key` starts with."""
    return int(key[:8], 16)


def stand_in(value: str, secret: str) -> str:
    """What takes the place of a name or a title in an id, which must stay unique."""
    return f"hidden-{author_key(value, secret)[:12]}"
