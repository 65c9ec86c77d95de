"""Trains the network with Adam on equation 7, and stops when validation no longer improves."""

import copy
import math
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from neat.discovery.network.batches import WordBatch
from neat.discovery.network.layers import PaperNetwork
from neat.discovery.settings import Settings

STEP = "Training the discovery model"
LEAST_GAIN = 0.002  # a smaller relative fall in the validation loss is no improvement


class Trainer:
    def __init__(
        self, network: PaperNetwork, settings: Settings, all_expertise: torch.Tensor
    ) -> None:
        """`all_expertise` holds the PCA vector of each of the network's members, from row 1."""
        self.network, self.settings, self._all_expertise = network, settings, all_expertise
        trained = [weights for weights in network.parameters() if weights.requires_grad]
        self.optimizer = torch.optim.Adam(trained, settings.learning_rate, fused=True)
        self._rng = np.random.default_rng(settings.seed)

    def fit(self, training: Sequence[WordBatch], validation: Sequence[WordBatch]) -> int:
        """Leave the network at its best epoch, and return that epoch's number."""
        best_loss, best_epoch = math.inf, 0
        best_state = copy.deepcopy(self.network.state_dict())
        for epoch in range(1, self.settings.max_epochs + 1):
            self.settings.progress(STEP, epoch - 1, self.settings.max_epochs)
            self.run_epoch(training)
            loss = self._validation_loss(validation)
            if loss < best_loss * (1 - LEAST_GAIN):
                best_loss, best_epoch = loss, epoch
                best_state = copy.deepcopy(self.network.state_dict())
            elif epoch - best_epoch >= self.settings.patience:
                break
        self.network.load_state_dict(best_state)
        return best_epoch

    def run_epoch(self, batches: Sequence[WordBatch]) -> None:
        self.network.train()
        for number in self._rng.permutation(len(batches)):
            self.optimizer.zero_grad()
            (self.loss(batches[number]) + self.penalty()).backward()
            self.optimizer.step()

    def loss(self, batch: WordBatch) -> torch.Tensor:
        return cross_entropy(self.network(batch).logits, batch.labels)

    def penalty(self) -> torch.Tensor:
        """The L1 norm of the credibility weights and the L2 norm of the expertise matrix."""
        network, settings = self.network, self.settings
        penalty = settings.credibility_penalty * network.credibility.weight.abs().sum()
        if network.variant.expertise:
            expertise = self._all_expertise + network.expertise_shift.weight[1:]
            penalty = penalty + settings.expertise_penalty * expertise.norm()
        return penalty

    @torch.no_grad()
    def _validation_loss(self, batches: Sequence[WordBatch]) -> float:
        self.network.eval()
        losses = [self.loss(batch).item() for batch in batches]
        return float(np.average(losses, weights=[len(batch.labels) for batch in batches]))
