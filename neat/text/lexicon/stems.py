"""The one stemmer. It stands alone so that quick commands need not load the speller."""

import re

_ENDING = re.compile(r"(?<=..)(?:ies|ied|y)$|(?<=...)(?:ing|ed|e|es|(?<![sui])s|ings)$")


def word_stem(form: str) -> str:
    """A lower-case word without its inflection."""
    stem = _ENDING.sub("", form)
    if stem != form and form.endswith(("y", "ies", "ied")):
        return stem + "i"
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] != "s" else stem
