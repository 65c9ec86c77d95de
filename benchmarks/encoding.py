"""Time the encoder against plain float32 transformers, and check that F1 does not suffer.

    python -m benchmarks.encoding --data DIR [--cadec DIR]

Both sides read the same windows of the same posts. With --cadec, the fast classifier is trained
and tested on CADEC lines with either side's vectors, which takes several minutes.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from benchmarks.forums import read_forum
from benchmarks.relevance_data import Encode, cadec_lines, train_and_test
from neat.text.encoders.sentence import load_encoder, unit_rows
from neat.text.encoders.torch_backend import load_transformer

BATCH = 32


def plain_encoder(*, sort: bool) -> Encode:
    """Padded batches of 32, in file order or sorted by length as sentence-transformers does."""
    encoder = load_encoder()
    model = load_transformer(encoder.folder).cpu().eval()

    @torch.inference_mode()
    def encode(texts: Sequence[str]) -> np.ndarray:
        windows = encoder.tokenizer.windows(texts)
        lengths = torch.tensor([len(window) for window in windows.tokens])
        sums = torch.empty(len(lengths), 2, encoder.dimensions)
        for rows in (lengths.argsort() if sort else torch.arange(len(lengths))).split(BATCH):
            tokens = pad_sequence([torch.tensor(windows.tokens[r]) for r in rows], batch_first=True)
            mask = torch.arange(tokens.shape[1]) < lengths[rows, None]
            states = model(tokens, attention_mask=mask, output_hidden_states=True).hidden_states
            layers = torch.stack([states[len(states) // 2], states[-1]], dim=1)
            sums[rows] = (layers * mask[:, None, :, None]).sum(dim=2)
        return unit_rows(np.add.reduceat(sums.numpy(), windows.starts)).reshape(len(texts), -1)

    return encode


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    wall, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - processor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cadec", type=Path)
    parser.add_argument("--posts", type=int, default=250)
    options = parser.parse_args()
    texts = [row["text"] for row in read_forum(options.data, "reddit")[::20]][: options.posts]
    sides = {
        "NEAT": load_encoder().features,
        "transformers, sorted": plain_encoder(sort=True),
        "transformers": plain_encoder(sort=False),
    }
    timings = {}
    for name, encode in sides.items():
        encode(texts[:2])
        timings[name] = wall, processor = seconds(lambda encode=encode: encode(texts))
        print(
            f"{name}: {len(texts) / wall:.1f} posts/s; {wall / timings['NEAT'][0]:.1f} times "
            f"NEAT's wall time, {processor / timings['NEAT'][1]:.1f} times its processor time"
        )
    if options.cadec:
        train, test = (cadec_lines(options.cadec, split) for split in ("train", "test"))
        for name in list(sides)[:2]:
            found = train_and_test("fast", "adr", train, test, sides[name])
            print(f"{name}: CADEC lines F1 {found.f1:.4f}")


if __name__ == "__main__":
    main()
