"""A checked draft as a Word file, with a comment on each sentence that was checked."""

from engine.export.marked import finding, opening_lines, paragraphs, sources
from engine.export.outline import record_lines
from engine.export.phrases import TINTS, one_line
from engine.export.word import AUTHOR, WordFile, quoted, shading
from engine.records import Answer, Sentence


def draft_word(answer: Answer) -> bytes:
    file = WordFile(f"Check of {answer.question}")
    file.write(opening_lines(answer))
    for stretches in paragraphs(answer):
        paragraph = file.paragraph("text")
        for text, sentence in stretches:
            run = paragraph.add_run(text)
            if sentence:
                run._r.get_or_add_rPr().append(shading(TINTS[sentence.verdict]))
                file.document.add_comment(run, comment_text(answer, sentence), AUTHOR, AUTHOR[0])
    file.write(record_lines(answer.record))
    return file.content()


def comment_text(answer: Answer, sentence: Sentence) -> str:
    return "\n".join([one_line(finding(sentence)), *map(quoted, sources(answer, sentence))])
