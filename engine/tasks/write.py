"""A draft: prose that could be sent. Its facts are cited and checked, and the rest is marked as the model's own."""

from contextlib import closing, suppress
from dataclasses import replace

from engine.check.words import read
from engine.evidence.claims import Claim
from engine.matter.amendments import amends
from engine.reader.conditions import conditions
from engine.reader.extracts import Extracts, laid_out
from engine.reader.prompts import writing as prompts
from engine.reader.prompts.answers import asking
from engine.reader.prompts.opening import after
from engine.reader.prose import checked_alone, looked_up, only_quoted, quote_for, subjects, written
from engine.reader.read import Reader, Stopped
from engine.records import Answer, Step, Words
from engine.search.records import Explanation
from engine.search.search import gaps
from engine.tasks.task import Events, Task
from engine.text.language import detect
from engine.text.sentences import sentence_spans

_MOST_TOKENS = 900
_NOTHING = "Your documents have nothing on “{}” to write from. Say what it should be about, in their own words."
_QUOTED = "It takes a chat model that reads to write a draft. These are the quotes that it would be written from."
_TRANSLATED = "This is in another language than its source, so only its figures were checked."


def write(task: Task) -> Events:
    named = [one.id for one in task.documents if any(one is other or amends(one, other) for other in task.named)]
    answer, tokens = Answer("", "not_found", kind="draft"), task.tools.settings.extract_tokens
    with suppress(Stopped):
        reader = task.reader
        wanted = (reader and subjects(reader, prompts.LOOK_UP, task.question)) or [task.question]
        yield Step(f"Looking up {'; '.join(wanted)}…")
        extracts = laid_out(looked_up(task.tools, wanted, tuple(named) or task.request.scope, tokens))
        answer = replace(answer, documents=tuple(one.id for one in extracts.documents))
        answer = replace(answer, explanation=Explanation(tuple(wanted), prompt=extracts.text))
        if not (reader and extracts.lines):
            answer = replace(answer, text=_NOTHING.format("; ".join(wanted)), notes=gaps(task.tools, task.request))
            yield task.done(only_quoted(answer, extracts.lines, _QUOTED))
            return
        words, prompt = list[str](), asking(prompts.DRAFT, extracts.text, task.question, "en")
        with closing(task.tools.runtimes.generate(prompt, _MOST_TOKENS, task.stop)) as writing:
            for word in writing:
                words.append(word)
                yield Words(word)
        reader.go_on()
        yield Step("Checking each sentence…")
        text, lines, claims, notes = "".join(words).replace("**", "").strip(), list[str](), list[Claim](), list[str]()
        language = detect(text, [extracts.documents[0].card.language])
        for line in map(str.strip, text.split("\n")):
            found = [_checked(task, reader, extracts, line[a:b], language) for a, b in sentence_spans(line)]
            notes += [note for _, note in found if note]
            claims += (kept := [claim for claim, _ in found if claim])
            lines += [" ".join(claim.text for claim in kept)] * bool(kept or not line)
        notes += ["The draft reached its greatest length, and may break off."] * (len(words) >= _MOST_TOKENS - 2)
        answer = replace(answer, text="The model wrote nothing that passed the check.", notes=tuple(notes))
        answer = written(answer, claims, "\n".join(lines)) if claims else answer
    yield task.done(answer)


def _checked(task: Task, reader: Reader, extracts: Extracts, sentence: str, language: str) -> tuple[Claim | None, str]:
    """The sentence as it may stand, and a note if it could not. A figure is checked even in a courtesy."""
    own = extracts.documents[0].card.language
    figures = {one.key for one in read(sentence, language).figure_tokens if one.figure and not one.figure.weak}
    figures -= read(task.question, language).keys
    fact = reader.chances(after(prompts.KIND, sentence), prompts.KINDS)[0] > 0.5
    aside = Claim(sentence, False, ())
    if not (fact or figures) or not (found := checked_alone(reader, extracts, sentence, language)).lines:
        return aside, ""
    if language != own and figures <= read(extracts.text, own).keys:
        return Claim(sentence, False, found.lines, _TRANSLATED), ""
    if found.claims and not fact:
        return aside, ""
    if found.claims:
        limits = conditions(task.tools, reader, task.question, extracts, found.claims)
        lines = (*found.lines, *(line for one in limits for line in one.evidence if line not in found.lines))
        problem = f"It may leave out a condition: “{' '.join(one.text for one in limits)}”"
        return Claim(sentence, False, lines, problem) if limits else found.claims[0], ""
    if not (figures or found.refuted):
        return Claim(sentence, False, found.lines, found.problem), ""
    quote = quote_for(task.tools, found.lines) if fact else None
    return quote, f"A sentence was {'replaced by its quote' if quote else 'cut'}. {found.problem}"
