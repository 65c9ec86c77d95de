"""The reader: reads posts in their context, on the processor or on a GPU."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np

from neat.text.encoders.onnx_backend import QuantizedNetwork, has_cuda
from neat.text.lexicon.names import Lexicon
from neat.text.mention_record import PostInContext, Reading
from neat.text.reader.decoding import Decoder, logistic
from neat.text.reader.layout import Hint
from neat.text.reader.naming import Namer
from neat.text.reader.weights import Weights
from neat.text.reader.windows import Window, Windower

# The answers for a window take a megabyte, so only this many are held at once.
WINDOWS_AT_ONCE = 64

Outputs = Sequence[np.ndarray]


class Reader:
    def __init__(self, lexicon: Lexicon, weights: Weights, *, export: bool = True) -> None:
        """An export to ONNX takes some seconds, which a few hundred posts do not earn back."""
        self._weights, self._export = weights, export
        self.windower = Windower(weights.encoder_folder(), lexicon)
        namer = Namer(weights.encoder_folder(), weights.naming())
        calibrated = logistic(weights.card["calibration"])
        self.decoder = Decoder(
            lexicon, weights.choices, calibrated, namer, weights.card["suspects"]
        )

    def read(self, posts: Sequence[PostInContext]) -> list[Reading]:
        windows = [self.windower.windows(post) for post in posts]
        outputs = self.outputs([window for of_post in windows for window in of_post])
        return [
            self.decoder.reading(post, zip(of_post, islice(outputs, len(of_post)), strict=True))
            for post, of_post in zip(posts, windows, strict=True)
        ]

    def outputs(self, windows: Sequence[Window]) -> Iterator[Outputs]:
        for start in range(0, len(windows), WINDOWS_AT_ONCE):
            yield from self._run(windows[start : start + WINDOWS_AT_ONCE])

    @cached_property
    def _run(self) -> Callable[[Sequence[Window]], list[Outputs]]:
        weights = self._weights
        if has_cuda() or not self._export:
            return weights.network().outputs
        sample = _inputs(np.arange(8), np.zeros((8, len(Hint))))
        public_name = f"reader {weights.version}" if weights.arrays is None else None
        network = QuantizedNetwork(weights.network, sample, public_name)
        return lambda windows: [
            [output[0] for output in outputs]
            for outputs in network(_inputs(window.ids, window.hints) for window in windows)
        ]


def _inputs(ids: np.ndarray, hints: np.ndarray) -> dict[str, np.ndarray]:
    return {"ids": ids[None].astype(np.int64), "hints": hints[None].astype(np.float32)}
