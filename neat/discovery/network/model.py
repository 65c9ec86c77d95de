"""A trained network with all it needs to read new threads: words, expertise and clusters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch

from neat.discovery.evaluation.metrics import best_cutoff
from neat.discovery.evaluation.splits import validation_split
from neat.discovery.members.expertise import Experience, Expertise, row_numbers
from neat.discovery.network.batches import Batch, by_post, shortened
from neat.discovery.network.layers import Network, Output, Sizes
from neat.discovery.network.training import Trainer
from neat.discovery.network.word_vectors import vector_table
from neat.discovery.settings import Settings
from neat.discovery.threads import NOBODY, Post, Thread, labels_of, posts_of
from neat.discovery.variants import Variant
from neat.discovery.words import UNKNOWN, WordList
from neat.text.encoders.sentence import load_encoder
from neat.text.encoders.torch_device import best_device

WORDS_PER_READ = 8000
HABIT_SCALE = 15  # so that one input counts as much as the fifty of the word vector
TRAINING_POSTS = 50  # of one thread


class Reading(NamedTuple):
    probabilities: np.ndarray  # a row a thread
    # For each post, how strongly each word is attended to, from 0 to 1. Empty without attention.
    attention: list[np.ndarray]


@dataclass
class NeuralModel:
    effects: list[str]
    words: WordList
    vectors: np.ndarray  # by word number; the transformer reads without them
    encoder: str
    members: np.ndarray  # those with a row in the network, ascending
    experience: Experience  # may be replaced, to take in new members and threads
    expertise: Expertise
    network: Network
    cutoff: float = 0.5
    epochs: int = 0

    @property
    def credibility(self) -> np.ndarray:
        """The weight of each of `members`. Anyone else weighs 1."""
        return self.network.credibility.weight.detach()[1:, 0].exp().cpu().numpy()

    def predict(self, threads: Sequence[Thread]) -> np.ndarray:
        return self.read(threads).probabilities

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities >= self.cutoff

    def read(self, threads: Sequence[Thread]) -> Reading:
        probabilities, attention = [], []
        for group in _by_word_count(threads):
            batch = self.batch(group)
            output = self._run(batch)
            probabilities.append(output.logits.sigmoid().cpu().numpy())
            if self.network.variant.attention:
                attention += by_post(self._strengths(output, batch), posts_of(group))
        return Reading(np.vstack(probabilities), attention)

    def attention_by_cluster(self, post: Post) -> list[np.ndarray]:
        """The weight that each cluster gives each word of the post, as a share of its largest."""
        count = len(self.expertise.centres)
        batch = self.batch([Thread(0, [post] * count)])
        batch.clusters = torch.arange(1, count + 1, device=best_device())
        attention = self._run(batch).attention
        assert attention is not None
        weights = by_post(attention.mean(dim=1).cpu().numpy(), [post] * count)
        return [row / row.max() for row in weights]

    def word_effects(self) -> np.ndarray:
        """How much each known word, as a post of its own, raises each effect's logit."""
        alone = [[], *([word] for word in self.words.words)]
        threads = [Thread(0, [Post(0, NOBODY, words, np.zeros((1, 2)))]) for words in alone]
        groups = _by_word_count(threads)
        logits = torch.cat([self._run(self.batch(group)).logits for group in groups])
        shifts = logits - logits.mean(dim=0)
        shifts[0] = 0
        return shifts.cpu().numpy()

    def batch(self, threads: Sequence[Thread]) -> Batch:
        posts = posts_of(threads)
        members = np.array([post.member for post in posts], dtype=np.int64)
        thread_of = np.repeat(np.arange(len(threads)), [len(thread.posts) for thread in threads])
        labels = labels_of(threads, self.effects)
        counts, guided = self.experience.counts_of(members), self.network.variant.guided
        known = (counts - labels[thread_of]).clip(min=0) if guided else counts
        # Marking words takes time, and only guided training looks at the marks.
        marks = [post.side_effect_words() for post in posts if guided and self.network.training]
        table, words = self._inputs(posts)
        return Batch.of(
            table=table,
            words=words,
            lengths=np.array([len(post.words) for post in posts], dtype=np.int64),
            threads=thread_of,
            members=row_numbers(self.members, members),
            clusters=self.expertise.clusters(counts),
            expertise=self.expertise.vectors(known),
            marked=np.concatenate([np.empty(0, dtype=bool), *marks]),
            labels=labels,
        )

    def training_batches(self, threads: Sequence[Thread], settings: Settings) -> list[Batch]:
        order = np.random.default_rng(settings.seed).permutation(len(threads))
        cut = [
            replace(threads[row], posts=list(map(shortened, threads[row].posts[:TRAINING_POSTS])))
            for row in order
        ]
        size = settings.threads_per_step
        return [self.batch(cut[first : first + size]) for first in range(0, len(cut), size)]

    def trainer(self, settings: Settings) -> Trainer:
        expertise = self.expertise.vectors(self.experience.counts_of(self.members))
        return Trainer(self.network, settings, torch.as_tensor(expertise, device=best_device()))

    def fit(self, training: list[Thread], validation: list[Thread], settings: Settings) -> None:
        self.network.train()
        batches = self.training_batches(training, settings)
        checks = self.training_batches(validation, settings)
        self.epochs = self.trainer(settings).fit(batches, checks)
        self.cutoff = best_cutoff(self.predict(validation), labels_of(validation, self.effects))

    def _inputs(self, posts: list[Post]) -> tuple[np.ndarray | torch.Tensor, np.ndarray]:
        if self.network.variant.encoder != "transformer":
            return self.vectors, self.words.numbers(post.words for post in posts)
        # Imported here because transformers takes seconds to load, and few models need it.
        from neat.discovery.network.transformer_states import transformer_states

        table = transformer_states(self.encoder).table(posts)
        return table, np.arange(1, len(table))

    @torch.no_grad()
    def _run(self, batch: Batch) -> Output:
        return self.network.eval()(batch)

    def _strengths(self, output: Output, batch: Batch) -> np.ndarray:
        """Guided attention is on an absolute scale, so a post may have nothing worth marking.
        The paper's is relative: a word with twice an even share of its post has strength 0.5."""
        assert output.affinity is not None and output.attention is not None
        if self.network.variant.guided:
            return output.affinity.mean(dim=1).sigmoid().cpu().numpy()
        shares = output.attention.mean(dim=1) * batch.lengths[batch.post_of_word]
        return (shares / (shares + 2)).cpu().numpy()


def untrained_model(
    variant: Variant, threads: Sequence[Thread], effects: list[str], settings: Settings
) -> NeuralModel:
    """Words, expertise and clusters fitted on `threads`, and a network that predicts the prior."""
    words = WordList.commonest(thread.words for thread in threads)
    if variant.encoder == "transformer":
        vectors = np.zeros((1, load_encoder(settings.encoder).dimensions), dtype=np.float32)
    else:
        source = settings.word_vectors or load_encoder(settings.encoder).word_vectors
        vectors = vector_table(words, source)
    if variant.guided:
        vectors = np.column_stack([vectors, _side_effect_habit(threads, words)])
    experience = Experience.of(threads, effects)
    expertise = Expertise.fit(experience, settings.seed)
    members = experience.members
    clusters, components = len(expertise.centres), len(expertise.explained)
    torch.manual_seed(settings.seed)
    sizes = Sizes(vectors.shape[1], len(members), clusters, components, len(effects))
    network = Network(variant, sizes)
    prior = torch.from_numpy(labels_of(threads, effects).mean(axis=0))
    network.output.bias.data = prior.logit(eps=0.01)
    network.to(best_device())
    return NeuralModel(
        effects, words, vectors, settings.encoder, members, experience, expertise, network
    )


def fit_network(
    variant: Variant, threads: Sequence[Thread], effects: list[str], settings: Settings
) -> NeuralModel:
    training, validation = validation_split(threads, settings.seed, by_drug=settings.unseen_drugs)
    model = untrained_model(variant, training, effects, settings)
    model.fit(training, validation, settings)
    return model


def _side_effect_habit(threads: Sequence[Thread], words: WordList) -> np.ndarray:
    """How often each word is part of a side effect. A small forum has too few of them for the
    network to learn that from word vectors alone."""
    posts = posts_of(threads)
    numbers = words.numbers(post.words for post in posts)
    marked = np.concatenate([post.side_effect_words() for post in posts])
    counts = np.bincount(numbers, minlength=len(words))
    shares = np.bincount(numbers, marked, len(words)) / (counts + 1)
    shares[UNKNOWN] = 0
    return (HABIT_SCALE * np.sqrt(shares)).astype(np.float32)


def _by_word_count(threads: Sequence[Thread]) -> Iterator[list[Thread]]:
    group: list[Thread] = []
    words = 0
    for thread in threads:
        group.append(thread)
        words += thread.length + len(thread.posts)
        if words >= WORDS_PER_READ:
            yield group
            group, words = [], 0
    if group:
        yield group
