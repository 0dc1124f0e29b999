"""A draft: prose that could be sent. Its facts are cited and checked, and the rest is marked as the model's own."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace

from engine.check.shortening import added_words
from engine.check.words import read
from engine.evidence.claims import Claim, source
from engine.evidence.screening import screened
from engine.matter.amendments import Amendments, amends
from engine.parsing.outline import mark_of
from engine.reader import prose
from engine.reader.conditions import conditions
from engine.reader.extracts import WIDTH_OF_A_TOKEN, Extracts, laid_out
from engine.reader.prompts import writing as prompts
from engine.reader.prompts.opening import after
from engine.reader.read import Reader, Stopped
from engine.reader.whole import AT_ONCE, if_short
from engine.records import Answer, Step, Words
from engine.tasks.task import Events, Task
from engine.text.language import detect
from engine.text.sentences import sentence_spans

_MOST_QUESTIONS, _QUESTION_TOKENS, _MOST_TOKENS = 4, 90, 900
_SIGNED = "[name]"
_NOTHING = "Nothing was found on “{}” to write from. Say what it should be about, in the documents' own words."
_TRANSLATED = "This is in another language than its source, so only its figures were checked."
_REWORDED, _WORDS_NAMED = "It goes beyond the words of the cited lines, with “{}”.", 3
_LIMITED = "It may leave out a limit or a condition, which is cited too."


def write(task: Task) -> Events:
    answer, tools, words = Answer("", "not_found", kind="draft"), task.tools, list[str]()
    with suppress(Stopped):
        wanted = ((reader := task.reader) and _questions(reader, task.question)) or [task.question]
        yield Step("Finding the facts…")
        extracts = _extracts(task, wanted)
        if not (reader and extracts.lines):
            yield task.done(prose.only_quoted(replace(answer, text=_NOTHING.format(" ".join(wanted))), extracts.lines))
            return
        cover = prompts.COVER.format("\n".join(wanted)) * (wanted != [task.question])
        prompt = after(prompts.DRAFT, f"{extracts.text}\n\nQuestion: {task.question}{cover}")
        with closing(tools.runtimes.generate(prompt, _MOST_TOKENS, task.stop)) as writing:
            for word in writing:
                words.append(word)
                yield Words(word)
                if _is_signed_off("".join(words)):
                    words.append(_SIGNED)
                    break
        reader.go_on()
        yield Step("Checking each sentence…")
        text, lines, claims = "".join(words).replace("**", "").strip(), list[str](), list[list[Claim]]()
        notes = ["The draft reached its greatest length, and may break off."] * (len(words) >= _MOST_TOKENS - 2)
        language = detect(text, [extracts.documents[0].card.language])
        for line in map(str.strip, text.split("\n")):
            found = (_checked(task, reader, extracts, line[a:b], language, notes) for a, b in sentence_spans(line))
            claims.append(kept := list(filter(None, found)))
            lines += [" ".join(claim.text for claim in kept)] * bool(kept or not line)
        answer = replace(answer, notes=tuple(notes), documents=tuple(one.id for one in extracts.documents))
        whole = list(_with_their_limits(task, reader, extracts, [claim for line in claims for claim in line]))
        answer = prose.written(answer, whole, lines) if whole else prose.only_quoted(answer, extracts.lines)
    yield task.done(answer)


def _questions(reader: Reader, request: str) -> list[str]:
    said = reader.writes(after(prompts.NEEDS, f"Request: “{request}”"), _QUESTION_TOKENS)[0]
    return [one.removeprefix("- ") for one in said][:_MOST_QUESTIONS]


def _extracts(task: Task, questions: Sequence[str]) -> Extracts:
    """What search finds. Short documents are read whole, since a letter seldom uses a request's words."""
    tools, meant = task.tools, task.named_outright if task.request.scope else task.named
    named = [one for one in task.documents if any(one is it or amends(one, it) for it in meant)]
    scope, tokens = tuple(one.id for one in named) or task.request.scope, tools.settings.extract_tokens
    if not (found := prose.looked_up(tools, questions, scope, 3 * tokens)) or not task.reader:
        return laid_out(found)
    room = AT_ONCE * tokens * WIDTH_OF_A_TOKEN
    whole = if_short(tools, named or task.documents, room) or if_short(tools, laid_out(found).documents, room)
    lines = Amendments(tools).in_force(screened(whole, tools.runtimes)[0], scope)
    return prose.in_order_of_date(list({line.place: line for line in lines}.values()) or found)


def _is_signed_off(text: str) -> bool:
    """Its last line is a closing. Who signs is not the model's to say."""
    *earlier, last = text.strip().split("\n")
    return text.endswith("\n") and last.rstrip().endswith(",") and any(one.rstrip().endswith(".") for one in earlier)


def _checked(
    task: Task, reader: Reader, extracts: Extracts, text: str, language: str, notes: list[str]
) -> Claim | None:
    """The sentence as it may stand. If it may not, `notes` gets the reason. A figure is checked even in a courtesy."""
    own, told = extracts.documents[0].card.language, read(task.question, language).keys
    words = text.removeprefix(mark_of(text) or "").strip()  # An item's number is no figure.
    figures = {one.key for one in read(words, language).figure_tokens if one.figure and not one.figure.weak} - told
    fact, aside = reader.chances(after(prompts.KIND, words), prompts.KINDS)[0] > 0.5, Claim(text, False, ())
    if not (fact or figures) or not (found := prose.checked_alone(reader, extracts, words, language)).lines:
        return aside
    if language != own and figures <= read(extracts.text, own).keys:
        return Claim(text, False, found.lines, _TRANSLATED)
    if found.claims:
        claim = replace(found.claims[0], text=text)
        return _unless_reworded(claim, words, language) if fact else aside
    # The entailer takes "you" for "your client" as a fault, and a quote in the other side's voice would spoil a letter.
    if figures <= read(" ".join(line.text for line in found.lines), own).keys:
        return Claim(text, False, found.lines, found.problem)
    quote = prose.quote_for(task.tools, found.lines) if fact else None
    notes.append(f"A sentence was {'replaced by its quote' if quote else 'cut'}. {found.problem}")
    return quote


def _unless_reworded(claim: Claim, words: str, language: str) -> Claim:
    """The entailer takes "we are withholding it" to show that they may."""
    sources = [source(line) for line in claim.evidence]
    known = " ".join(f"{one.text} {one.context} {' '.join(sum(one.parties, ()))}" for one in sources)
    if claim.supported and (added := added_words(words, known, language)):
        return replace(claim, supported=False, problem=_REWORDED.format("”, “".join(added[:_WORDS_NAMED])))
    return claim


def _with_their_limits(task: Task, reader: Reader, extracts: Extracts, claims: Sequence[Claim]) -> Iterator[Claim]:
    """A limit that another sentence of the draft gives is not left out."""
    for claim in claims:
        others = {line.place for one in claims if one is not claim for line in one.evidence}
        limits = conditions(task.tools, reader, task.question, extracts, [claim]) if claim.supported else []
        lacking = [line for one in limits for line in one.evidence if line.place not in others]
        cited = tuple({line.place: line for line in (*claim.evidence, *lacking)}.values())
        yield Claim(claim.text, False, cited, _LIMITED) if lacking else claim
