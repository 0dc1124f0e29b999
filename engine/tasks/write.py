"""A draft: prose that could be sent. Its facts are cited and checked, and the rest is marked as the model's own."""

from contextlib import suppress
from dataclasses import replace

from engine.check.words import read
from engine.evidence.claims import Claim
from engine.matter.amendments import amends
from engine.reader import prose
from engine.reader.conditions import conditions
from engine.reader.extracts import Extracts, laid_out
from engine.reader.prompts import writing as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Reader, Stopped
from engine.records import Answer, Step, Words
from engine.tasks.task import Events, Task
from engine.text.language import detect
from engine.text.sentences import sentence_spans

_FACT_TOKENS, _MOST_TOKENS = 200, 900
_NOTHING = "Nothing was found on “{}” to write from. Say what it should be about, in the documents' own words."
_TRANSLATED = "This is in another language than its source, so only its figures were checked."


def write(task: Task) -> Events:
    meant = task.named_outright if task.request.scope else task.named
    named = tuple(one.id for one in task.documents if any(one is it or amends(one, it) for it in meant))
    answer, tools, words = Answer("", "not_found", kind="draft"), task.tools, list[str]()
    with suppress(Stopped):
        wanted = ((reader := task.reader) and prose.subjects(reader, prompts.LOOK_UP, task.question)) or [task.question]
        yield Step(f"Looking up {'; '.join(wanted)}…")
        scope, room = named or task.request.scope, tools.settings.extract_tokens
        extracts = laid_out(prose.looked_up(tools, wanted, scope, room))
        if not (reader and extracts.lines):
            yield task.done(prose.only_quoted(replace(answer, text=_NOTHING.format("; ".join(wanted))), extracts.lines))
            return
        # Unless it has set the facts down first, a small model writes a stock letter that has none of them.
        prompt = after(prompts.DRAFT, f"{extracts.text}\n\nQuestion: {task.question}")
        facts = f"{prompts.FACTS} {reader.says(prompt, prompts.FACTS, _FACT_TOKENS)}{prompts.TEXT}"
        for word in tools.runtimes.generate(prompt, _MOST_TOKENS, task.stop, facts):
            words.append(word)
            yield Words(word)
        reader.go_on()
        yield Step("Checking each sentence…")
        text, lines, claims = "".join(words).replace("**", "").strip(), list[str](), list[Claim]()
        notes = ["The draft reached its greatest length, and may break off."] * (len(words) >= _MOST_TOKENS - 2)
        language = detect(text, [extracts.documents[0].card.language])
        for line in map(str.strip, text.split("\n")):
            found = (_checked(task, reader, extracts, line[a:b], language, notes) for a, b in sentence_spans(line))
            claims += (kept := list(filter(None, found)))
            lines += [" ".join(claim.text for claim in kept)] * bool(kept or not line)
        answer = replace(answer, notes=tuple(notes), documents=tuple(one.id for one in extracts.documents))
        answer = prose.written(answer, claims, lines) if claims else prose.only_quoted(answer, extracts.lines)
    yield task.done(answer)


def _checked(
    task: Task, reader: Reader, extracts: Extracts, text: str, language: str, notes: list[str]
) -> Claim | None:
    """The sentence as it may stand. If it may not, `notes` gets the reason. A figure is checked even in a courtesy."""
    own, told = extracts.documents[0].card.language, read(task.question, language).keys
    figures = {one.key for one in read(text, language).figure_tokens if one.figure and not one.figure.weak} - told
    fact, aside = reader.chances(after(prompts.KIND, text), prompts.KINDS)[0] > 0.5, Claim(text, False, ())
    if not (fact or figures) or not (found := prose.checked_alone(reader, extracts, text, language)).lines:
        return aside
    if language != own and figures <= read(extracts.text, own).keys:
        return Claim(text, False, found.lines, _TRANSLATED)
    if found.claims:
        claim = found.claims[0] if fact else aside
        limits = conditions(task.tools, reader, task.question, extracts, [claim]) if claim.supported else []
        problem = f"It may leave out a limit or a condition of this: “{' '.join(one.text for one in limits)}”"
        return Claim(text, False, claim.evidence, problem) if limits else claim
    if not (figures or found.refuted):
        return Claim(text, False, found.lines, found.problem)
    quote = prose.quote_for(task.tools, found.lines) if fact else None
    notes.append(f"A sentence was {'replaced by its quote' if quote else 'cut'}. {found.problem}")
    return quote
