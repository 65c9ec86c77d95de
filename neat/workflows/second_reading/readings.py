"""A second reader's stored findings as the record that counts."""

from collections.abc import Sequence

from neat.text.mention_record import PostInContext, Reading
from neat.text.second_reader.findings import reading_of
from neat.workflows.posts import post_texts
from neat.workflows.project import Project
from neat.workflows.reading.readers import project_lexicon
from neat.workflows.reading.scanning import ReadingRow, decode_context, decode_reading
from neat.workflows.second_reading.stored import SecondReader, stored_findings


def second_readings(
    project: Project, reader: SecondReader, rows: Sequence[ReadingRow]
) -> dict[int, Reading]:
    """By post id, for those of the built-in reader's rows whose post this reader has read."""
    findings = stored_findings(project, reader, (row.post_id for row in rows))
    read = [(row, found) for row in rows if (found := findings.get(row.post_id))]
    texts = post_texts(project, (row.post_id for row, _ in read))
    lexicon, readings = project_lexicon(project), {}
    for (row, found), text in zip(read, texts, strict=True):
        context = decode_context(row.context)
        post = PostInContext(
            text, tagged_drugs=context.tagged_drugs, thread_drugs=context.thread_drugs
        )
        exposures = decode_reading(row.reading).exposures
        readings[row.post_id] = reading_of(found, post, lexicon, exposures)
    return readings
