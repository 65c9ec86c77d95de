"""How far the built-in drug table agrees with SIDER, beside a table of shuffled drugs.

python -m benchmarks.sider_agreement --data DIR    (DIR holds the folder sider)
"""

import argparse
from pathlib import Path

import numpy as np

from neat.intervals import bootstrap
from neat.text.references.files import read_reference
from neat.text.references.table import COMMON, Reference
from neat.text.vocabulary import load_vocabulary

Lists = dict[str, set[str]]


def share_found(items: Lists, within: Lists) -> str:
    """The share of all pairs in `items` that `within` has too, resampling whole drugs."""
    counts = np.array([(len(found & within[drug]), len(found)) for drug, found in items.items()])
    share = bootstrap(lambda rows: counts[rows, 0].sum() / counts[rows, 1].sum(), len(counts))
    assert share is not None
    return f"{share.value:.3f} ({share.low:.3f} to {share.high:.3f}), {counts[:, 1].sum():,} pairs"


def listed_from(sider: Reference, drugs: list[str], lowest: float) -> Lists:
    return {
        drug: {
            effect
            for effect, frequency in (sider.frequencies(drug) or {}).items()
            if (frequency or 0) >= lowest
        }
        for drug in drugs
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    vocabulary = load_vocabulary()
    _, listings = read_reference(parser.parse_args().data / "sider")
    sider = Reference("SIDER", listings, vocabulary, fingerprint="")
    described = [name for name, drug in vocabulary.drugs.items() if drug.side_effects]
    drugs = [drug for drug in described if sider.effects_of(drug)]
    print(f"{len(described)} built-in drugs, {len(drugs)} of them in SIDER")
    built_in = {drug: set(vocabulary.drugs[drug].side_effects) for drug in drugs}
    others = np.random.default_rng(0).permutation(drugs)
    shuffled = {drug: built_in[other] for drug, other in zip(drugs, others, strict=True)}
    for name, table in (("built-in", built_in), ("shuffled", shuffled)):
        print(f"{name} pairs that SIDER lists: {share_found(table, listed_from(sider, drugs, 0))}")
        for lowest in (COMMON, 0.1):
            share = share_found(listed_from(sider, drugs, lowest), table)
            print(f"  SIDER's pairs of {lowest:.0%} or more that it has: {share}")


if __name__ == "__main__":
    main()
