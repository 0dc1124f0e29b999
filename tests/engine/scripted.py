"""A chat model that says what a test needs, right or wrong, so that the code around it can be seen at work."""

from dataclasses import dataclass

from engine.reader import probes
from engine.reader.prompts import answers as prompts
from engine.reader.prompts import calculations, plans, requests

_ASIDE = (
    *(prompts.STATEMENT, prompts.WORDING, plans.TRANSLATING),
    *(requests.SUBJECT, requests.COLUMN, requests.WANTED, requests.ORDER, requests.VALUE),
)


@dataclass(frozen=True)
class Verdict:
    line: str
    conclusion: str
    matter: str = ""  # With this, its first glance goes the other way.


def script(monkeypatch, runtimes, *replies, limits=(), orders=(), alone="", trust=None, told=()):
    """A reply is a text, a `Verdict`, or words and the reply to give if the last message holds them.

    The first that applies is given, and otherwise "Not stated". `limits` are the words of lines that it takes to bear
    on its answer, `orders` of those that it takes for orders, and `alone` is its rewording of a question.
    `told` pairs other prompts with its reply to each: a text, or a function of the last message.
    Returns the list of the messages that it was given to read.
    """
    pairs = [reply if isinstance(reply, tuple) else ("", reply) for reply in replies]
    closed, read = any(isinstance(reply, Verdict) for _, reply in pairs), []

    def reply_to(messages):
        read.append(messages[-1]["content"])
        return next((reply for words, reply in pairs if words in read[-1]), None)

    others = [*told, (prompts.ALONE, alone), (requests.FOLLOWING, alone), *((one, "") for one in _ASIDE)]

    others += [(plans.SORTING, plans.KINDS["answer"][0]), (calculations.WANTED, calculations.WANTS[-1])]

    def aside(messages):
        reply = next((reply for opening, reply in others if messages[0] == opening[0]), None)
        return reply(messages[-1]["content"]) if callable(reply) else reply

    def chances(messages, words, prefill="", stop=None):
        if (word := aside(messages)) is not None:
            return [float(one == word) for one in words] if word else [1.0] * len(words)
        if prefill == prompts.ASKS:
            return [float(closed), 0.0]
        if words == prompts.AUDIENCES:
            return [1.0, 0.0] if any(one in messages[-1]["content"] for one in orders) else [0.0, 1.0]
        if words == prompts.BEARINGS:
            return [1.0, 0.0] if any(one in messages[-1]["content"] for one in limits) else [0.0, 1.0]
        reply = reply_to(messages)
        if words == prompts.HOLDS and not (isinstance(reply, Verdict) and reply.line in read[-1]):
            return [0.0, 0.0, 1.0]
        opening = f" {reply.conclusion}" if isinstance(reply, Verdict) else prompts.ANSWER
        chosen = [float(bool(reply) and opening.strip().startswith(word.strip())) for word in words]
        if isinstance(reply, Verdict) and reply.matter and prefill == prompts.ANSWER:
            return chosen[::-1]
        return chosen if any(chosen) else [*chosen[:-1], 1.0]

    def generate(messages, max_tokens, stop=None, prefill="", grammar=""):
        reply = said if (said := aside(messages)) is not None else reply_to(messages) or ""
        if isinstance(reply, Verdict) and prefill.endswith(prompts.MATTER):
            reply = reply.matter
        elif isinstance(reply, Verdict):
            opening = next((one for one in prompts.OPENINGS if prefill.endswith(one)), None)
            reply = (
                reply.conclusion.removeprefix(opening).removeprefix("No,").removeprefix("Yes,")
                if opening
                else reply.line
            )
        yield from [f" {word}" for word in reply.strip(" ").split(" ")][:max_tokens]

    shown = trust or probes.Trust("Scripted", reads=True, judges=True, ticks=True)
    monkeypatch.setattr(probes, "on_record", lambda *_: shown)
    monkeypatch.setattr(runtimes, "chances", chances)
    monkeypatch.setattr(runtimes, "generate", generate)
    return read
