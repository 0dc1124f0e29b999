"""A request becomes a plan, and the plan's operation answers it."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace

from engine.library.records import Document
from engine.plan.meant import ADDED, Order, meant_by
from engine.plan.operations import Guess, about_one, guessed, settled
from engine.plan.standing import form_apart, without_the_talk
from engine.reader.read import Stopped
from engine.records import Answer, Done, Event, Operation, Plan, Quotes
from engine.search.records import Request
from engine.search.search import check_question
from engine.tasks import calculate
from engine.tasks.amended import noting_amendments
from engine.tasks.ask import ask
from engine.tasks.changes import changes
from engine.tasks.charts import noting_figures
from engine.tasks.chronology.answer import timeline
from engine.tasks.each import each
from engine.tasks.holdings import holdings
from engine.tasks.mentions import mentions
from engine.tasks.reword import reword
from engine.tasks.summary import summary
from engine.tasks.task import Attempt, Events, Task
from engine.tasks.write import write

_MOST_COMPARED = 8  # Of more documents, a comparison that names none is about something else.
_WHICH = "Which document should be summarised? Name it, or choose just that one, and ask again."
_UNSURE = "It is not certain that this is the kind of answer that you asked for."
_CANNOT: dict[Operation, str] = {
    "review": "A review goes by a playbook: the rules that matter to you, one a line. Choose one and your side.",
    "other": "I can't do that yet. I can answer, calculate, summarise, draft, review and make a chronology.",
}


def answer(task: Task, chosen: Operation | None = None, earlier: Answer | None = None) -> Events:
    """`chosen` is the user's own choice of operation, and `earlier` the last answer of the conversation."""
    check_question(task.request.question)
    plan, found = Plan(question=task.question), None
    try:
        planned, form = task, ""
        if not task.quotes_only:
            planned, plan, form = yield from _planned(task, chosen)
        with closing(_carried_out(planned, plan, earlier)) as events:
            for event in events:
                if isinstance(event, Done):
                    found = _under(planned, plan, event.answer)
                else:
                    yield event
        if form and found and found.basis != "none" and not task.stopped:
            for event in reword(planned, found, form):
                found = event.answer if isinstance(event, Done) else found
                yield from [event] * (not isinstance(event, Done))
    except Stopped:
        found = found or Answer("", "not_found", text="You stopped the answer.", plan=plan)
    if found:
        yield task.done(found)


def _planned(task: Task, chosen: Operation | None) -> Generator[Event, None, tuple[Task, Plan, str]]:
    """The task with its question standing alone, its plan, and how the answer is to be worded."""
    runtimes, history = task.tools.runtimes, task.request.history
    guess = guessed(task.question, bool(history), runtimes)
    rewords = (chosen or guess.operation) == "reword" and (guess.sure or bool(chosen))
    question, form = (task.question, "") if rewords else form_apart(task.question, runtimes)
    guess = guessed(question, bool(history), runtimes) if form else guess
    if len(task.named or task.documents) == 1:
        guess = about_one(guess, len(task.documents) == 1)
    if not rewords and runtimes.has("chat") and (history or not (guess.sure or chosen)):
        testing = list(task.testing())
        if guess.operation == "answer" or (testing and not guess.sure):
            yield from _early_quotes(task)
        yield from testing
        if reader := task.reader:
            if guess.operation == "reword" and not chosen:
                guess = settled(guess, question, True, reader)
            if history and guess.operation != "reword" and (alone := without_the_talk(reader, question, history)):
                question, history = alone, ()
                again = guessed(alone, False, runtimes)
                guess = guess if guess.sure and guess.operation != "answer" else again
            if not (guess.sure or chosen or guess.operation == "reword"):
                guess = settled(guess, question, bool(history), reader)
    operation = chosen or guess.operation
    if form and operation in ("write", "chronology"):  # Reworded, they would lose their marks or their entries.
        question, form = question if form in question else f"{question} {form}", ""
    planned = replace(task, request=Request(question, task.request.scope, history))
    return planned, Plan(operation, question, (), guess.sure or bool(chosen), _instead(guess, operation)), form


def _early_quotes(task: Task) -> Events:
    """The model takes a moment, and quotes need not wait for it."""
    yield from (one for one in ask(replace(task, quotes_only=True)) if isinstance(one, Quotes))


def _instead(guess: Guess, operation: Operation) -> Operation | None:
    """The other way of taking it that is worth a button."""
    others = [one for one in guess.chances if one != operation and one not in (*_CANNOT, "reword")]
    return "answer" if operation != "answer" else None if guess.sure else max(others, key=guess.chances.__getitem__)


def _carried_out(task: Task, plan: Plan, earlier: Answer | None) -> Events:
    if plan.operation == "reword":
        yield from task.testing()
        yield from reword(task, earlier or _told(task), task.question)
    elif plan.operation in _CANNOT and plan.sure:
        yield task.done(Answer("", "not_found", text=_CANNOT[plan.operation], declined=True))
    else:
        yield from noting_figures(task, noting_amendments(task, _read(task, plan.operation)))


def _read(task: Task, operation: Operation) -> Events:
    """An operation that finds nothing to work on leaves the request to the ordinary answer."""
    if operation != "answer":
        yield from task.testing()
        if (yield from _as(operation, _attempt(task, operation))):
            return
    if operation != "calculate" and not task.quotes_only and calculate.suits(task):
        if testing := list(task.testing()):
            yield from (*_early_quotes(task), *testing)
        if (yield from _as("calculate", calculate.calculate(task, asked=False))):
            return
    yield from _as("answer", _surely(ask(task)))


def _attempt(task: Task, operation: Operation) -> Attempt:
    documents = task.named if len(task.named) > 1 else task.documents
    few = len(task.named) > 1 or (not task.named and len(documents) <= _MOST_COMPARED)
    match operation:
        case "each" | "compare" if len(documents) > 1 and (few or operation == "each"):
            return (yield from _surely(each(task, documents)))
        case "calculate":
            return (yield from calculate.calculate(task))
        case "changes":
            return (yield from changes(task))
        case "mentions":
            return (yield from mentions(task))
        case "library":
            return (yield from _surely(holdings(task)))
        case "chronology" if task.documents:
            return (yield from _surely(timeline(task)))
        case "write":
            return (yield from _surely(write(task)))
        case "summary" if task.documents:
            if meant := _to_summarise(task):
                return (yield from _surely(summary(task, meant)))
            yield task.done(Answer("", "not_found", text=_WHICH, declined=True))
            return True
    return False


def _to_summarise(task: Task) -> Sequence[Document]:
    if task.named or len(task.documents) == 1:
        return task.named or task.documents
    if isinstance(order := meant_by(task.reader, task.question), Order):
        return (order.of(task.documents) or ADDED.of(task.documents))[:1]
    if order or task.request.scope:
        return task.documents
    *_, done = ask(replace(task, quotes_only=True))
    cited = done.answer.citations if isinstance(done, Done) else ()
    return [one for one in task.documents if any(one.id == quote.document_id for quote in cited)]


def _told(task: Task) -> Answer | None:
    """A script gives the last answer as text, so its lines are looked up again."""
    if not (history := task.request.history) or not history[-1].answer:
        return None
    request = Request(history[-1].question, task.request.scope, history[:-1])
    *_, done = ask(replace(task, request=request, quotes_only=True))
    found = done.answer if isinstance(done, Done) else Answer("", "not_found")
    return replace(found, status="quotes", reason="requested", text=history[-1].answer, notes=())


def _surely(events: Events) -> Attempt:
    yield from events
    return True


def _as(operation: Operation, attempt: Attempt) -> Attempt:
    """Marks its answer with the operation that gave it."""
    answered = False
    with closing(attempt):
        for event in attempt:
            if answered := isinstance(event, Done):
                event = Done(replace(event.answer, plan=replace(event.answer.plan or Plan(), operation=operation)))
            yield event
    return answered


def _under(task: Task, plan: Plan, found: Answer) -> Answer:
    """With its plan. If the request may have been taken wrongly, it has no tick."""
    own = found.plan or plan
    if plan.operation == "reword":  # The next request follows on from the question that was answered.
        plan = replace(plan, question=own.question, documents=own.documents, instead=None)
    else:
        instead = "answer" if own.operation != "answer" else None if plan.instead == "answer" else plan.instead
        documents = own.documents or task.meant(task.named)
        plan = Plan(own.operation, own.question or plan.question, documents, plan.sure, instead)
    if not plan.sure and found.basis in ("checked", "calculated"):
        head, *rest = found.sentences
        found = replace(found, sentences=(replace(head, support="unsupported", problem=_UNSURE), *rest))
    named = (one.document_id for one in plan.documents)
    return replace(found, plan=plan, documents=(*found.documents, *named))
