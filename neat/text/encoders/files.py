"""Finds a pretrained model on disk, downloading it on first use only."""

from pathlib import Path

import huggingface_hub  # loads its parts on first use, so this import is cheap

from neat.errors import NeatError

CONFIG_FILE = "config.json"
TOKENIZER_FILE = "tokenizer.json"
WEIGHTS_FILE = "model.safetensors"
FILES = (CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE)
# The reader's weights are a change to exactly these.
REVISIONS = {"intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52"}


def model_folder(name: str) -> Path:
    """The folder of a model given by its Hugging Face name, or by the folder itself."""
    try:
        folder = Path(name) if Path(name).is_dir() else _cached(name) or _download(name)
    except Exception as error:  # the hub, its HTTP client and its Rust downloader share no class
        raise NeatError(
            f"The language model '{name}' is not on this computer and could not be downloaded "
            f"from huggingface.co ({type(error).__name__}). Check the name, the connection and "
            "any proxy, and try again. Or set NEAT_ENCODER to a folder that holds the model."
        ) from error
    if missing := [file for file in FILES if not (folder / file).is_file()]:
        raise NeatError(
            f"The language model '{name}' lacks {', '.join(missing)}. Choose a transformers "
            "model that is published with safetensors weights and a fast tokenizer."
        )
    return folder


def _cached(name: str) -> Path | None:
    revision = REVISIONS.get(name)
    paths = [
        huggingface_hub.try_to_load_from_cache(name, file, revision=revision) for file in FILES
    ]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def _download(name: str) -> Path:
    revision = REVISIONS.get(name)
    return Path(
        huggingface_hub.snapshot_download(name, revision=revision, allow_patterns=list(FILES))
    )
