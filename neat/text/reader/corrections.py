"""What people decided, laid over any reader's reading: their vocabulary, and their marks."""

from collections.abc import Iterator, Sequence

from neat.text.mention_record import Marks, Mention, PostInContext, Reading, covering
from neat.text.reader.decoding import with_coping_drugs
from neat.text.vocabulary import Vocabulary, word_key


def under_vocabulary(reading: Reading, vocabulary: Vocabulary) -> Reading:
    """Merged effects go by their new name, and those that are ignored by name are left out."""
    if not reading.mentions:
        return reading
    ignored = set(map(word_key, vocabulary.ignored))

    def current(effect: str | None) -> str | None:
        if effect is None or effect in vocabulary.effects:
            return effect
        return vocabulary.resolve_effect(effect) or effect

    mentions = []
    for mention in reading.mentions:
        if mention.kind == "coping":
            mentions.append(mention._replace(effect=current(mention.effect)))
        elif mention.kind == "drug":
            mentions.append(mention)
        elif not ignored or word_key(mention.concept or "") not in ignored:
            mentions.append(mention._replace(concept=current(mention.concept)))
    return Reading(mentions, reading.exposures)


def with_marks(reading: Reading, post: PostInContext, marks: Marks) -> Reading:
    """Marked spans replace what they overlap, and take from it the links that they lack."""
    spans = [*marks.rejected, *marks.marked]
    kept = [mention for mention in reading.mentions if not covering(spans, mention)]
    renamed = _renamed_drugs(reading.mentions, kept, marks.marked)
    drugs = {mention.concept for mention in (*kept, *marks.marked) if mention.kind == "drug"}
    drugs = drugs or {*post.tagged_drugs} or {*post.thread_drugs}
    lone_drug = drugs.pop() if len(drugs) == 1 else None
    guesses = [each._replace(drug=renamed.get(each.drug, each.drug)) for each in reading.mentions]
    mentions = [guess for guess in guesses if not covering(spans, guess)]
    for span in marks.marked:
        mentions += _completed(span, covering(guesses, span), lone_drug)
    exposures = {
        drug: exposure._replace(drug=drug)
        for exposure in reading.exposures
        if (drug := renamed.get(exposure.drug, exposure.drug))
    }
    mentions.sort(key=lambda mention: (mention.start, mention.end))
    return Reading(list(with_coping_drugs(mentions, post)), list(exposures.values()))


def _renamed_drugs(
    found: Sequence[Mention], kept: Sequence[Mention], marked: Sequence[Mention]
) -> dict[str | None, str | None]:
    """Drugs whose every mention people rejected, or marked as another drug."""
    remaining = {mention.concept for mention in kept if mention.kind == "drug"}
    return {
        mention.concept: next((span.concept for span in covering(marked, mention)), None)
        for mention in found
        if mention.kind == "drug" and mention.concept not in remaining
    }


def _completed(
    span: Mention, guesses: Sequence[Mention], lone_drug: str | None
) -> Iterator[Mention]:
    guess = guesses[0] if guesses else span
    span = span._replace(
        effect=span.effect or guess.effect,
        outcome=span.outcome or guess.outcome,
        probability=1.0,
        whose=guess.whose,
        onset=guess.onset,
        passed=guess.passed,
        serious=guess.serious,
    )
    if span.kind != "effect" or span.drug:
        yield span
        return
    counted: list[str | None] = [each.drug for each in guesses if each.is_report and each.drug]
    for drug in dict.fromkeys(counted or [guess.drug or lone_drug]):
        yield span._replace(drug=drug)
