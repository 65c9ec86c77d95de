"""The default model: a small network that attends over the phrases that the reader found in a
thread, beside a linear path that reads the thread's words.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from neat.discovery.evaluation.metrics import likeliest_set
from neat.discovery.highlights import Attended, ModelOutput
from neat.discovery.linear_path import LinearPath
from neat.discovery.members.expertise import CLUSTER_COUNTS, Expertise, MemberExperience
from neat.discovery.network.training import STEP
from neat.discovery.settings import Settings
from neat.discovery.threads import NOBODY, Thread, labels_of, posts_of
from neat.discovery.variants import Parts
from neat.text.mention_record import Status

WIDTH = 12
STEPS = 40
LEARNING_RATE = 0.05
DECAY = 3e-3
NETWORK_SHARE = 0.25
WEIGHT_STEPS = 15
BALANCE = 0.5  # 0 counts every thread alike, 1 every distinct label alike
SUREST = 0.99  # the linear path can overshoot, and nothing here is certain
STATUSES = {status: number for number, status in enumerate(Status)}


class Phrases(NamedTuple):
    """Some threads as tensors, with a row for each phrase that names a side effect or symptom."""

    threads: torch.Tensor  # counted from 0
    concepts: torch.Tensor  # 0 for one that training never saw
    columns: torch.Tensor  # the concept among the predicted effects, or -1
    statuses: torch.Tensor
    members: torch.Tensor  # 0 for a stranger
    sureness: torch.Tensor  # the logarithm of the reader's probability
    drug_counts: torch.Tensor  # a row a thread


class PhraseNetwork(nn.Module):
    """One attention head shares its weight among a thread's reports, and another among its other
    phrases, such as the illness. Each can also leave weight unspent."""

    def __init__(self, parts: Parts, concepts: int, members: int, effects: int) -> None:
        super().__init__()
        self.parts = parts
        self.meanings = nn.Parameter(0.1 * torch.randn(concepts + 1, WIDTH))
        self.statuses = nn.Parameter(torch.zeros(len(STATUSES), WIDTH))
        self.queries = nn.Parameter(0.1 * torch.randn(2, WIDTH))
        self.cluster_queries = nn.Parameter(torch.zeros(CLUSTER_COUNTS.stop, WIDTH))
        self.clusters = nn.Buffer(torch.zeros(members + 1, dtype=torch.long))
        self.credibility = nn.Parameter(torch.zeros(members + 1))
        self.output = nn.Parameter(0.1 * torch.randn(2 * WIDTH, effects))
        self.echo = nn.Parameter(torch.ones(2))  # how far a phrase raises the effect that it names
        self.per_drug = nn.Parameter(torch.ones(effects))
        self.bias = nn.Parameter(torch.zeros(effects))

    def forward(self, batch: Phrases, *, weighted: bool) -> tuple[torch.Tensor, torch.Tensor]:
        """Each thread's logits, and the attention on each phrase. `weighted` is by credibility."""
        states = self.meanings[batch.concepts] + self.statuses[batch.statuses]
        heads = (batch.statuses != STATUSES[Status.EXPERIENCED]).long()
        scores = torch.zeros_like(batch.sureness)
        if self.parts.attention:
            queries = self.queries[heads]
            if self.parts.clusters:
                queries = queries + self.cluster_queries[self.clusters[batch.members]]
            scores = batch.sureness + (states * queries).sum(dim=1)
        if weighted:
            scores = scores + self.credibility[batch.members] * (batch.members > 0)
        groups, count = 2 * batch.threads + heads, 2 * len(batch.drug_counts)
        attention = scores.exp() / torch.ones(count).index_add(0, groups, scores.exp())[groups]
        pooled = torch.zeros(count, WIDTH).index_add(0, groups, attention[:, None] * states)
        logits = self.bias + pooled.view(-1, 2 * WIDTH).tanh() @ self.output
        echoes = attention * self.echo[heads] * (batch.columns >= 0)
        logits = logits.index_put((batch.threads, batch.columns), echoes, accumulate=True)
        if self.parts.drug_count:
            logits = logits + batch.drug_counts.log()[:, None] * self.per_drug
        return logits, attention


@dataclass
class DefaultModel:
    effects: list[str]
    concepts: list[str]
    members: np.ndarray  # those with a phrase in training
    network: PhraseNetwork
    linear: LinearPath | None = None

    def predict(self, threads: Sequence[Thread]) -> np.ndarray:
        return self.read(threads).probabilities

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        return likeliest_set(probabilities)

    @torch.no_grad()
    def read(self, threads: Sequence[Thread]) -> ModelOutput:
        """The attention is the reports' head's, as a share of its largest weight in the thread."""
        batch = self.phrases(threads)
        logits, weights = self.network(batch, weighted=self.network.parts.credibility)
        probabilities = logits.sigmoid().numpy()
        if self.linear:
            share = NETWORK_SHARE * self.network.parts.phrases
            probabilities = share * probabilities + (1 - share) * self.linear.predict(threads)
        weights *= batch.statuses == STATUSES[Status.EXPERIENCED]
        peaks = torch.full([len(threads)], 1e-9).scatter_reduce(0, batch.threads, weights, "amax")
        posts = posts_of(threads)
        bounds = np.array([m[:2] for post in posts for m in post.mentions], dtype=int).reshape(
            -1, 2
        )
        ends = np.cumsum([len(post.mentions) for post in posts])[:-1]
        strengths = np.split((weights / peaks[batch.threads]).numpy(), ends)
        attention = list(map(Attended, np.split(bounds, ends), strengths))
        return ModelOutput(probabilities.clip(0, SUREST), attention)

    def learnt_weights(self) -> dict[int, float]:
        """By member, the weight on their phrases that fits the threads' labels best."""
        weights = self.network.credibility[1:].exp()
        return dict(zip(self.members.tolist(), weights.tolist(), strict=True))

    def phrases(self, threads: Sequence[Thread]) -> Phrases:
        concepts = {concept: row for row, concept in enumerate(self.concepts, start=1)}
        members = {member: row for row, member in enumerate(self.members.tolist(), start=1)}
        columns = {effect: column for column, effect in enumerate(self.effects)}
        rows = [
            (
                number,
                concepts.get(mention.concept or "", 0),
                columns.get(mention.concept or "", -1),
                STATUSES[Status(mention.status)],
                members.get(post.member, 0),
            )
            for number, thread in enumerate(threads)
            for post in thread.posts
            for mention in post.mentions
        ]
        sureness = [m.probability or 1.0 for post in posts_of(threads) for m in post.mentions]
        return Phrases._make(
            [
                *torch.tensor(rows).long().view(-1, 5).T,
                torch.tensor(sureness).float().log(),
                torch.tensor([max(thread.drug_count, 1) for thread in threads]).float(),
            ]
        )


def fit_default(
    parts: Parts, threads: Sequence[Thread], effects: list[str], settings: Settings
) -> DefaultModel:
    speaking = [post for post in posts_of(threads) if post.mentions]
    concepts = sorted({m.concept for post in speaking for m in post.mentions if m.concept})
    members = np.array(sorted({post.member for post in speaking} - {NOBODY}), dtype=np.int64)
    torch.manual_seed(settings.seed)
    network = PhraseNetwork(parts, len(concepts), len(members), len(effects))
    if parts.clusters:
        experience = MemberExperience.of(threads, effects)
        clusters = Expertise.fit(experience, settings.seed).clusters(experience.counts_of(members))
        network.clusters[1:] = torch.from_numpy(clusters)
    model = DefaultModel(effects, concepts, members, network)
    labels, importance = labels_of(threads, effects), _importance(threads)
    _train(network, model.phrases(threads), torch.from_numpy(labels), importance, settings)
    if parts.words:
        model.linear = LinearPath.fit(threads, labels, importance, counts_drugs=parts.drug_count)
    return model


def _train(
    network: PhraseNetwork,
    batch: Phrases,
    labels: torch.Tensor,
    importance: np.ndarray,
    settings: Settings,
) -> None:
    weights = torch.from_numpy(importance)[:, None]
    network.bias.data = (labels * weights).mean(dim=0).logit(eps=0.01)
    if network.parts.drug_count:
        network.bias.data -= batch.drug_counts.log().mean()

    def descend(parameters: list[nn.Parameter], steps: int, *, weighted: bool) -> None:
        optimizer = torch.optim.Adam(parameters, LEARNING_RATE, fused=True)
        small = (
            network.meanings,
            network.statuses,
            network.queries,
            network.cluster_queries,
            network.output,
        )
        for step in range(steps):
            settings.progress(STEP, step, steps)
            loss = cross_entropy(network(batch, weighted=weighted)[0], labels, weights)
            loss += DECAY * sum(each.square().mean(dim=1).sum() for each in small)
            loss += settings.credibility_penalty * network.credibility.abs().sum()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()

    descend(list(network.parameters()), STEPS, weighted=network.parts.credibility)
    if not network.parts.credibility:
        # No prediction uses these weights. They are the paper's measure, for the Members screen.
        descend([network.credibility], WEIGHT_STEPS, weighted=True)


def _importance(threads: Sequence[Thread]) -> np.ndarray:
    """Less for threads about much-discussed drugs, which say little about any other drug."""
    alike = Counter(thread.effects for thread in threads)
    weights = np.array([alike[thread.effects] for thread in threads], dtype=np.float32) ** -BALANCE
    return weights / weights.mean()
