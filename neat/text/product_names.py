"""Which drug a product's name means, once its salt, form and strength are set aside."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+")
_HYPHENATED = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_APOSTROPHES = str.maketrans("", "", "'’")
_SALT_WORDS = """
    acetate acetonide anhydrous axetil besilate besylate bitartrate bromide calcium carbonate
    chloride cilexetil citrate cypionate decanoate dihydrate dihydrochloride dimesylate
    dipropionate disodium enanthate etexilate fumarate furoate gluconate hbr hcl hemihydrate hyclate
    hydrobromide hydrochloride lactate magnesium malate maleate medoxomil mesilate mesylate
    monohydrate oxalate palmitate pamoate phosphate potassium propanediol propionate sodium
    succinate sulfate sulphate tartrate tosylate trihydrate tromethamine valerate
"""
_RELEASE_WORDS = "cr er ir la odt sr xl xr"
_FORM_WORDS = """
    action activated actuation adapter adhesive aerosol ampul ampule applicator auto autoinjector
    biphasic blister breath buccal cap caplet caps capsule cartridge cd chew chewable coated
    compounded concentrate conjugated controlled cream daily day delayed depot device disintegrating
    disk dispersible dosage dose dr drop ds ec effervescent elixir emulsion enteric ext extended
    extra film final foam for form forte gastric gel generic granule hfa hour hr human immediate
    implant in inactivated infusion inhalation inhaler injectable injection injector intramuscular
    intranasal intravenous iv kit liquid live lotion lozenge maximum medicated metered micronized
    mist modified multiphase multiphasic nasal nebulization nebulizer non of ointment once
    ophthalmic oral orally osmotic otic pack packet particle patch pellet pen per pf pill powder
    prefilled prolonged pump recombinant reconstituted rectal regular release retention semiweekly
    shampoo softgel soln soluble solution spray sprinkle strength subcutaneous sublingual
    suppositories suppository susp suspension sustained syringe syrup systemic tab tablet topical
    transdermal twice usp vaginal vial weekly g iu mcg meq mg ml ug unit µg μg
"""
_SUFFIXES = frozenset((_SALT_WORDS + _RELEASE_WORDS).split())
_FORMS = frozenset(word + ending for word in _FORM_WORDS.split() for ending in ("", "s"))
_STRENGTH = re.compile(r"\d+(?:g|h|hrs?|iu|mcg|meq|mg|ml|u|[uµμ]g|units?)?")
_NO_DRUG = frozenset(("n a", "na", "no", "none", "null", "other", "others", "unknown"))
_BETWEEN_DRUGS = re.compile(r"[,;|\n](?![^()]*\))")
_BETWEEN_PARTS = re.compile(r"(/|[+&]| (?:and|with|or|vs\.?) )")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_SHORTEST_INGREDIENT = 7  # letters
_LONGEST_NAME = 6  # words
_LONGEST_CELL = 500  # characters


@lru_cache(maxsize=20_000)
def word_key(text: str) -> str:
    """The form in which names are compared: case, spacing and punctuation do not count."""
    return " ".join(_WORD.findall(text.casefold().translate(_APOSTROPHES)))


def without_salt(name: str) -> str:
    """The name's key without a salt or a release form: "metoprolol succinate ER" is metoprolol."""
    words = word_key(name).split()
    while len(words) > 1 and words[-1] in _SUFFIXES:
        words.pop()
    return " ".join(words)


class ProductNames:
    """Reads names as pharmacies and review sites write them.

    `drugs` maps word keys to drugs. The `unsure` keys, classes and everyday words, name a drug
    only when no other word does and nothing unknown stands beside them: "Newvax vaccine" is not
    just a vaccine. `combinations` maps names such as "losartan-hydrochlorothiazide" to drugs.
    """

    def __init__(
        self, drugs: Mapping[str, str], unsure: Collection[str], combinations: Mapping[str, str]
    ) -> None:
        self._drugs, self._unsure = drugs, unsure
        self._combinations = {}
        for name, drug in combinations.items():
            parts = [drugs.get(word_key(part)) for part in name.split("-")]
            if all(parts):
                self._combinations[frozenset(parts)] = drug

    def drugs_in(self, cell: str) -> list[str]:
        names = _BETWEEN_DRUGS.split(cell[:_LONGEST_CELL].casefold())
        return list(dict.fromkeys(drug for name in names for drug in self._product(name)))

    def _product(self, name: str) -> list[str]:
        if word_key(name) in _NO_DRUG:
            return []
        # Brackets hold a remark or a second name. That name helps when the first is unknown.
        readings = [self._drugs_of(n) for n in (_BRACKETS.sub(" ", name), *_BRACKETS.findall(name))]
        known = (found for found in readings if found and self._drugs.get(word_key(found[0])))
        return next(known, readings[0])

    def _drugs_of(self, name: str) -> list[str]:
        if drug := self._drugs.get(" ".join(_without_form(word_key(name).split()))):
            return [drug]
        pieces = _BETWEEN_PARTS.split(name)
        found = (drug for piece in pieces[::2] for drug in self._ingredients(piece))
        parts = list(dict.fromkeys(found))
        # A combination is written in generic names, mostly as "a / b". Brands make a list.
        slashes = all(separator == "/" for separator in pieces[1::2])
        generic = all(word_key(part) in word_key(name) for part in parts)
        if (slashes or generic) and (combination := self._combinations.get(frozenset(parts))):
            return [combination]
        if not (slashes and generic and parts):
            return parts
        joined = "-".join(sorted(parts))
        return [self._drugs.get(word_key(joined), joined)]

    def _ingredients(self, piece: str) -> list[str]:
        words = _without_form(_HYPHENATED.findall(piece.translate(_APOSTROPHES)))
        if known := list(self._known_among(word_key(piece).split())):
            # In "examplex-metformin" the unknown word is an ingredient, in "retin-a-micro" not.
            joined = words[0].split("-") if len(words) == 1 else []
            joined = [word for word in joined if not _is_form(word) and word not in _SUFFIXES]
            is_mix = all(len(word) >= _SHORTEST_INGREDIENT for word in joined)
            return (
                [self._drugs.get(word, word) for word in joined] if joined[1:] and is_mix else known
            )
        while words and words[-1] in _SUFFIXES and word_key(" ".join(words)) not in self._drugs:
            words = _without_form(words[:-1])
        name = " ".join(words)
        return [self._drugs.get(word_key(name), name)] if len(name) > 1 else []

    def _known_among(self, words: list[str]) -> Iterator[str]:
        """The longest sure name at each word. A salt after a name is no second drug."""
        start = 0
        while start < len(words):
            ends = range(min(start + _LONGEST_NAME, len(words)), start, -1)
            for end in () if start and words[start] in _SUFFIXES else ends:
                key = " ".join(words[start:end])
                if key in self._drugs and key not in self._unsure:
                    yield self._drugs[key]
                    start = end - 1
                    break
            start += 1


def _without_form(words: list[str]) -> list[str]:
    """Drops forms and strengths from both ends. Inside a name they may belong to it."""
    kept = [n for n, word in enumerate(words) if not all(map(_is_form, word.split("-")))]
    return words[kept[0] : kept[-1] + 1] if kept else []


def _is_form(word: str) -> bool:
    return word in _FORMS or _STRENGTH.fullmatch(word) is not None
