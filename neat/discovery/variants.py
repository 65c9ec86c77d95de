"""The names of the models, and which parts of the network each one switches on."""

from dataclasses import dataclass

from neat.errors import NeatError

DEFAULT = "default"
PRIOR = "prior"
RANDOM_FOREST = "random-forest"
SHUFFLED = "uneat"
ENCODERS = ("cnn", "lstm", "transformer")


@dataclass(frozen=True)
class Variant:
    encoder: str = "cnn"
    credibility: bool = False
    expertise: bool = False
    attention: bool = False


# In the order of the paper's ablation: credibility, expertise, attention.
SWITCHES = {
    "vanilla": (False, False, False),
    "wpe": (True, False, False),
    "wpeu": (True, True, False),
    "neat": (True, True, True),
    "ue": (False, True, False),
    "ca": (False, False, True),
}
NETWORKS = {
    f"{encoder}-{name}": Variant(encoder, *switches)
    for encoder in ENCODERS
    for name, switches in SWITCHES.items()
}


@dataclass(frozen=True)
class Parts:
    """What the default model reads. Each part can be switched, to measure what it adds."""

    words: bool = True  # the linear path
    phrases: bool = True  # the network
    attention: bool = True  # otherwise all phrases count alike
    drug_count: bool = True
    credibility: bool = False
    clusters: bool = False


DEFAULTS = {
    DEFAULT: Parts(),
    "without-words": Parts(words=False),
    "without-attention": Parts(attention=False),
    "without-drug-count": Parts(drug_count=False),
    "linear": Parts(phrases=False),
    "with-credibility": Parts(credibility=True),
    "with-clusters": Parts(clusters=True),
}
TRAINABLE = (DEFAULT, *NETWORKS)
ATTENDING = (DEFAULT, *(name for name, variant in NETWORKS.items() if variant.attention))
WEIGHTING = (DEFAULT, *(name for name, variant in NETWORKS.items() if variant.credibility))
ALL_MODELS = (*DEFAULTS, *NETWORKS, SHUFFLED, RANDOM_FOREST, PRIOR)


def check_model(name: str, fitting: tuple[str, ...] = ALL_MODELS) -> None:
    if name not in fitting:
        problem = "cannot be used for this" if name in ALL_MODELS else "does not exist"
        raise NeatError(f"The discovery model '{name}' {problem}. Choose {', '.join(fitting)}.")
