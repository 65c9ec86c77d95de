"""Finding drugs, side effects and coping strategies in texts that belong to no project."""

from collections.abc import Iterable

from neat.text.lexicon.names import Lexicon
from neat.text.mention_record import Mention, PostInContext, Reading
from neat.text.reader.corrections import under_vocabulary
from neat.text.reader.model import Reader
from neat.text.reader.weights import shipped_weights
from neat.text.vocabulary import Vocabulary


class MentionFinder:
    """The shipped reader. It takes a second or so to build, so keep one."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._reader = Reader(Lexicon(vocabulary), shipped_weights())

    def find(self, texts: Iterable[str]) -> list[list[Mention]]:
        """The mentions of each text, in reading order. Each is read as a post without context."""
        return [list(reading.mentions) for reading in self.read(map(PostInContext, texts))]

    def read(self, posts: Iterable[PostInContext]) -> list[Reading]:
        """The mentions and exposures of each post."""
        return [under_vocabulary(each, self._vocabulary) for each in self._reader.read([*posts])]
