"""Trains the reader's network on examples, for the shipped weights and for a project's own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from neat.progress import Progress, silent
from neat.text.encoders.windows import batches_by_length
from neat.text.reader.examples import NO_ANSWER, Example
from neat.text.reader.layout import Choices
from neat.text.reader.network import ReaderNetwork, padded

STEP = "Training the reader"
CHOICE_WEIGHT, LINK_WEIGHT = 0.4, 1.5
# An example without findings that the network already gets right is drawn this much less often.
EASY_SHARE = 0.15
EASY_LOSS = 1.5

Variation = Callable[[Example, np.random.Generator], Example]


@dataclass(frozen=True)
class Schedule:
    tokens: int  # to train on in all, padding included
    learning_rate: float = 1e-4
    batch_tokens: int = 1536
    seed: int = 0


def train(
    network: ReaderNetwork,
    choices: Choices,
    examples: Sequence[Example],
    schedule: Schedule,
    *,
    vary: Variation | None = None,
    progress: Progress = silent,
) -> None:
    """AdamW, with a rate that rises for a twentieth of the steps and then falls to nothing."""
    random = np.random.default_rng(schedule.seed)
    network.train()
    optimizer, rates = _optimizer(network, schedule.learning_rate)
    losses, done = np.full(len(examples), np.inf), 0
    for rows in _batches(examples, losses, schedule.batch_tokens, random):
        batch = [vary(examples[row], random) if vary else examples[row] for row in rows]
        done += len(batch) * max(len(example.ids) for example in batch)
        if done >= schedule.tokens:
            break
        share = done / schedule.tokens
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(20 * share, 1, (1 - share) / 0.7)
        loss = example_losses(network, choices, batch)
        losses[rows] = loss.detach().cpu().numpy()
        (loss.sum() / 100).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        progress(STEP, done, schedule.tokens)
    network.eval()


def example_losses(
    network: ReaderNetwork, choices: Choices, batch: Sequence[Example]
) -> torch.Tensor:
    answers, links = network.on_batch(batch)
    tags = padded(each.tags for each in batch).float()
    losses = functional.binary_cross_entropy_with_logits(
        answers[..., : tags.shape[-1]].float(),
        tags,
        padded(each.tag_weights for each in batch).float(),
        reduction="none",
    ).sum(dim=(1, 2))
    weights = padded(each.choice_weights for each in batch).float()
    for question, columns in choices.columns.items():
        right = padded((each.choices[question] for each in batch), NO_ANSWER).long()
        asked = torch.nonzero(right != NO_ANSWER, as_tuple=True)
        logits = answers[asked][:, columns].float()
        loss = functional.cross_entropy(logits, right[asked], reduction="none")
        losses = losses.index_add(0, asked[0], CHOICE_WEIGHT * loss * weights[asked])
    return losses + LINK_WEIGHT * _link_losses(links, batch)


def _link_losses(links: torch.Tensor, batch: Sequence[Example]) -> torch.Tensor:
    """A span chooses by the mean of its tokens. Several right groups share the probability."""
    asked = [(n, c, group) for n, each in enumerate(batch) for c in each.links for group in c.right]
    source, candidate, right = np.zeros((3, len(asked), links.shape[-1]), dtype=np.float32)
    for row, (_, choice, group) in enumerate(asked):
        source[row, choice.source] = 1 / len(choice.source)
        candidate[row, choice.candidates], right[row, group] = 1, 1
    source_weights, candidates, rights = (
        torch.tensor(array, device=links.device) for array in (source, candidate, right)
    )
    windows = torch.tensor([number for number, _, _ in asked], dtype=torch.long).to(links.device)
    rows = links[windows, [int(choice.link) for _, choice, _ in asked]].float()
    logits = (source_weights[:, None] @ rows)[:, 0]
    loss = (logits + candidates.log()).logsumexp(1) - (logits + rights.log()).logsumexp(1)
    shares = torch.tensor([1 / len(choice.right) for _, choice, _ in asked]).to(links.device)
    return torch.zeros(len(batch), device=links.device).index_add(0, windows, loss * shares)


def _optimizer(network: ReaderNetwork, rate: float) -> tuple[torch.optim.Optimizer, list[float]]:
    encoder = [weight for weight in network.encoder.parameters() if weight.requires_grad]
    heads = [w for name, w in network.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": encoder}, {"params": heads}]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True), [
        rate,
        10 * rate,
    ]


def _batches(
    examples: Sequence[Example], losses: np.ndarray, budget: int, random: np.random.Generator
) -> Iterator[list[int]]:
    """Epoch after epoch, without end. `losses` is read anew for each."""
    lengths = np.array([len(example.ids) for example in examples])
    weights = np.array([example.weight for example in examples])
    has_findings = np.array([example.has_findings for example in examples])
    while True:
        chance = weights * np.where(has_findings, 1, (losses / EASY_LOSS).clip(EASY_SHARE, 1))
        drawn = random.permutation(
            np.repeat(range(len(examples)), (chance + random.random(len(chance))).astype(int))
        )
        batches = [
            drawn[rows].tolist() for rows in batches_by_length(lengths[drawn].tolist(), budget)
        ]
        for number in random.permutation(len(batches)):
            yield batches[number]
