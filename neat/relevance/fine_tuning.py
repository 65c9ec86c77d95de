"""The one fine-tuning loop, for any transformers encoder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from transformers import get_linear_schedule_with_warmup

from neat.progress import Progress, silent
from neat.text.encoders.sentence import WindowEncoder, fastest_window_encoder, load_encoder
from neat.text.encoders.torch_backend import load_transformer, mean_token_vectors

HEAD = "head"
# Of a longer post, each epoch reads this many windows at random. Scoring reads them all.
TRAINING_WINDOWS = 6
BATCHES_SORTED_TOGETHER = 20


@dataclass(frozen=True)
class Tuning:
    epochs: int = 3
    learning_rate: float = 1e-4
    batch_size: int = 16
    frozen_layers: int = 0
    min_steps: int = 0


class FineTuned:
    """An encoder's changed weights and a linear head. A post scores by its strongest windows."""

    def __init__(self, encoder: str, arrays: Mapping[str, np.ndarray]) -> None:
        self.arrays = dict(arrays)
        self._encoder = load_encoder(encoder)

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        """The log-odds of each text, not calibrated."""
        if len(texts) == 0:
            return np.empty(0, dtype=np.float32)
        windows = self._encoder.tokenizer.windows(texts)
        head = self.arrays[HEAD]
        window_logits = self._encode_windows(windows.tokens)[:, -1] @ head[:-1] + head[-1]
        return np.logaddexp.reduceat(window_logits, windows.starts)

    @cached_property
    def _encode_windows(self) -> WindowEncoder:
        changed = {name: array for name, array in self.arrays.items() if name != HEAD}
        return fastest_window_encoder(self._encoder.folder, changed)


def fine_tune(
    encoder: str,
    texts: Sequence[str],
    labels: np.ndarray,
    tuning: Tuning,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> FineTuned:
    """Train on texts labelled 0 or 1. The embeddings stay frozen, and are not saved."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    windows = load_encoder(encoder).tokenizer.windows(texts)
    ends = [*windows.starts[1:], len(windows.tokens)]
    posts = [windows.tokens[start:end] for start, end in zip(windows.starts, ends, strict=True)]
    batches = _batches(np.array([sum(map(len, post)) for post in posts]), tuning, rng)
    learner = _Learner(encoder, tuning, steps=len(batches))
    for step, rows in enumerate(batches):
        progress("Fine-tuning the encoder", step, len(batches))
        learner.step([_sample(posts[row], rng) for row in rows], labels[rows])
    return FineTuned(encoder, learner.arrays())


def _batches(lengths: np.ndarray, tuning: Tuning, rng: np.random.Generator) -> list[np.ndarray]:
    """Shuffled batches of similar length, for all epochs, so that little is padding."""
    size, span = tuning.batch_size, tuning.batch_size * BATCHES_SORTED_TOGETHER
    batches: list[np.ndarray] = []
    for _ in range(max(tuning.epochs, -(-tuning.min_steps * size // max(size, len(lengths))))):
        chunks = np.split(rng.permutation(len(lengths)), range(span, len(lengths), span))
        order = np.concatenate([chunk[np.argsort(lengths[chunk])] for chunk in chunks])
        epoch = np.split(order, range(size, len(order), size))
        batches += [epoch[number] for number in rng.permutation(len(epoch))]
    return batches


def _sample(windows: list[list[int]], rng: np.random.Generator) -> list[list[int]]:
    return [windows[number] for number in rng.permutation(len(windows))[:TRAINING_WINDOWS]]


class _Learner:
    def __init__(self, encoder: str, tuning: Tuning, steps: int) -> None:
        self._model = load_transformer(load_encoder(encoder).folder).train()
        frozen = ("embeddings.", "pooler.", *(f"layer.{n}." for n in range(tuning.frozen_layers)))
        for name, parameter in self._model.named_parameters():
            parameter.requires_grad = not any(part in name for part in frozen)
        self._weights = {n: p for n, p in self._model.named_parameters() if p.requires_grad}
        size = self._model.config.hidden_size + 1
        self._head = torch.zeros(size, device=self._model.device, requires_grad=True)
        groups = [
            {"params": list(self._weights.values()), "lr": tuning.learning_rate},
            {"params": [self._head], "lr": tuning.learning_rate * 10},
        ]
        self._optimizer = torch.optim.AdamW(groups, fused=True)
        self._schedule = get_linear_schedule_with_warmup(self._optimizer, steps // 10, steps)

    def step(self, posts: list[list[list[int]]], labels: np.ndarray) -> None:
        vectors = mean_token_vectors(self._model, [window for post in posts for window in post])
        by_post = (vectors[:, -1] @ self._head[:-1] + self._head[-1]).split(list(map(len, posts)))
        logits = torch.stack([windows.logsumexp(0) for windows in by_post])
        answers = torch.tensor(labels, dtype=torch.float32, device=logits.device)
        torch.nn.functional.binary_cross_entropy_with_logits(logits, answers).backward()
        torch.nn.utils.clip_grad_norm_([*self._weights.values(), self._head], 1.0)
        self._optimizer.step()
        self._schedule.step()
        self._optimizer.zero_grad()

    def arrays(self) -> dict[str, np.ndarray]:
        halves = {name: p.detach().cpu().half().numpy() for name, p in self._weights.items()}
        return {**halves, HEAD: self._head.detach().cpu().numpy()}
