"""Swaps drugs and effects in examples, so that the reader learns from the words around them."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from neat.text.lexicon.names import effect_wordings
from neat.text.reader.examples import Example
from neat.text.reader.layout import Choices, Hint
from neat.text.reader.windows import Windower

SWAP_DRUG = 0.2
HIDE_DRUG = 0.12  # as if the vocabulary lacked it
SWAP_EFFECT = 0.1
HIDE_EFFECTS = 0.08
MASK_TOKEN = 0.03
_DRUG_HINTS = [Hint.DRUG, Hint.OWN, Hint.THREAD]


class Swapper:
    """A replacement has as many tokens as what it replaces, so every answer stays in place."""

    def __init__(self, windower: Windower, choices: Choices) -> None:
        vocabulary, tokenizer = windower.lexicon.vocabulary, windower.tokenizer
        self._mask = tokenizer.token_to_id("[MASK]")
        self._drugs, self._effects = defaultdict(list), defaultdict(list)
        for drug in vocabulary.drugs.values():
            for name in (drug.name, *drug.synonyms[:2]):
                ids = tokenizer.encode(name, add_special_tokens=False).ids
                self._drugs[len(ids)].append(ids)
        for wording, concept in effect_wordings(vocabulary).items():
            if concept in choices.effects:
                ids = tokenizer.encode(wording, add_special_tokens=False).ids
                self._effects[len(ids)].append((ids, choices.effects.index(concept)))

    def __call__(self, example: Example, random: np.random.Generator) -> Example:
        ids, hints = example.ids.copy(), example.hints.copy()
        effects = example.choices["effect"].copy()
        masked = (random.random(len(ids)) < MASK_TOKEN) & ~example.tags.any(axis=1)
        ids[1:-1][masked[1:-1]] = self._mask
        for places in example.drugs:
            swap, hide = random.random(2) < (SWAP_DRUG, HIDE_DRUG)
            pick = int(random.integers(1 << 30))
            for tokens in places:
                if swap and (names := self._drugs[len(tokens)]):
                    ids[tokens] = names[pick % len(names)]
                if hide and not hints[tokens.start, Hint.DRUG_LIST]:
                    hints[tokens.start : tokens.stop, _DRUG_HINTS] = False
        for tokens in example.reports:
            wordings = self._effects[len(tokens)]
            if wordings and hints[tokens, Hint.EFFECT].all() and random.random() < SWAP_EFFECT:
                ids[tokens], effects[tokens] = wordings[random.integers(len(wordings))]
        if random.random() < HIDE_EFFECTS:
            hints[:, [Hint.EFFECT, Hint.TREATED]] = False
        return replace(example, ids=ids, hints=hints, choices=example.choices | {"effect": effects})
