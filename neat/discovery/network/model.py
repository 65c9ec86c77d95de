"""A trained variant of the paper's network, with all that it needs to read new threads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from neat.discovery.evaluation.folds import validation_split
from neat.discovery.evaluation.metrics import best_cutoff
from neat.discovery.highlights import Attended, ModelOutput
from neat.discovery.members.expertise import Expertise, MemberExperience, row_numbers
from neat.discovery.network.batches import WordBatch, by_post, shortened
from neat.discovery.network.layers import Output, PaperNetwork, Sizes
from neat.discovery.network.training import Trainer
from neat.discovery.network.word_vectors import vector_table
from neat.discovery.settings import Settings
from neat.discovery.threads import DiscoveryPost, Thread, labels_of, posts_of
from neat.discovery.variants import Variant
from neat.discovery.words import WordList
from neat.text.encoders.sentence import load_encoder
from neat.text.encoders.torch_device import best_device

WORDS_PER_READ = 8000
TRAINING_POSTS = 50  # of one thread


@dataclass
class NeuralModel:
    effects: list[str]
    words: WordList
    vectors: np.ndarray  # by word number; the transformer reads without them
    encoder: str
    members: np.ndarray  # those with a row in the network, ascending
    experience: MemberExperience  # may be replaced, to take in new members and threads
    expertise: Expertise
    network: PaperNetwork
    cutoff: float = 0.5
    epochs: int = 0

    def learnt_weights(self) -> dict[int, float]:
        """By member, the weight of the paper's equation 5. Empty for a variant without it."""
        if not self.network.variant.credibility:
            return {}
        weights = self.network.credibility.weight[1:, 0].exp()
        return dict(zip(self.members.tolist(), weights.tolist(), strict=True))

    def predict(self, threads: Sequence[Thread]) -> np.ndarray:
        return self.read(threads).probabilities

    def choose(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities >= self.cutoff

    def read(self, threads: Sequence[Thread]) -> ModelOutput:
        probabilities = []
        attention: list[Attended] = []
        for group in _by_word_count(threads):
            batch = self.batch(group)
            output = self._run(batch)
            probabilities.append(output.logits.sigmoid().cpu().numpy())
            if self.network.variant.attention:
                posts = posts_of(group)
                strengths = by_post(self._strengths(output, batch), posts)
                attention += map(Attended, (post.bounds for post in posts), strengths)
        return ModelOutput(np.vstack(probabilities), attention)

    def attention_by_cluster(self, post: DiscoveryPost) -> list[np.ndarray]:
        """The weight that each cluster gives each word of the post, as a share of its largest."""
        count = len(self.expertise.centres)
        batch = self.batch([Thread(0, [post] * count)])
        batch.clusters = torch.arange(1, count + 1, device=best_device())
        attention = self._run(batch).attention
        assert attention is not None
        weights = by_post(attention.mean(dim=1).cpu().numpy(), [post] * count)
        return [row / row.max() for row in weights]

    def batch(self, threads: Sequence[Thread]) -> WordBatch:
        posts = posts_of(threads)
        members = np.array([post.member for post in posts], dtype=np.int64)
        thread_of = np.repeat(np.arange(len(threads)), [len(thread.posts) for thread in threads])
        counts = self.experience.counts_of(members)
        table, words = self._inputs(posts)
        return WordBatch.of(
            table=table,
            words=words,
            lengths=np.array([len(post.words) for post in posts], dtype=np.int64),
            threads=thread_of,
            members=row_numbers(self.members, members),
            clusters=self.expertise.clusters(counts),
            expertise=self.expertise.vectors(counts),
            labels=labels_of(threads, self.effects),
        )

    def training_batches(self, threads: Sequence[Thread], settings: Settings) -> list[WordBatch]:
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

    def _inputs(self, posts: list[DiscoveryPost]) -> tuple[np.ndarray | torch.Tensor, np.ndarray]:
        if self.network.variant.encoder != "transformer":
            return self.vectors, self.words.numbers(post.words for post in posts)
        # Imported here because transformers takes seconds to load, and few models need it.
        from neat.discovery.network.transformer_states import transformer_states

        table = transformer_states(self.encoder).table(posts)
        return table, np.arange(1, len(table))

    @torch.no_grad()
    def _run(self, batch: WordBatch) -> Output:
        return self.network.eval()(batch)

    def _strengths(self, output: Output, batch: WordBatch) -> np.ndarray:
        """A word with twice an even share of its post's attention has strength 0.5."""
        assert output.attention is not None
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
    experience = MemberExperience.of(threads, effects)
    expertise = Expertise.fit(experience, settings.seed)
    members = experience.members
    clusters, components = len(expertise.centres), len(expertise.explained)
    torch.manual_seed(settings.seed)
    sizes = Sizes(vectors.shape[1], len(members), clusters, components, len(effects))
    network = PaperNetwork(variant, sizes)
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
