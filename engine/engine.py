"""The one object that the window and the terminal drive."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Self

from engine.library.indexing.indexer import Indexer
from engine.library.store.folder import default_folder
from engine.library.store.keys import Key
from engine.matter.filters import picked
from engine.matter.versions.compare import compare
from engine.matter.versions.records import Comparison
from engine.parsing.views import Layout, PageImage
from engine.plan.history import turns_of, with_lenders
from engine.processes.runtimes import Runtimes
from engine.reader import probes
from engine.reader.prompts import answers as prompts
from engine.records import Answer, Citation, Done, Entries, Entry, Event, Job, Operation, Record, Step, Table, TableCell
from engine.saved.library import WorkingLibrary
from engine.saved.playbooks import rules_in
from engine.search.directory import Directory
from engine.search.matches import all_matches
from engine.search.records import Request, Results
from engine.search.search import gaps, search
from engine.search.tools import Settings, Tools
from engine.search.within import OpenDocuments
from engine.tasks import route
from engine.tasks import table as tables
from engine.tasks.amended import noting_amendments
from engine.tasks.chronology.events import chronology
from engine.tasks.kept import Work
from engine.tasks.playbook import review
from engine.tasks.summary import summary
from engine.tasks.task import Events, Task
from engine.tasks.turns import Turns
from engine.tasks.unsent import Unsent
from engine.tasks.verify.draft import verify_draft
from engine.tasks.verify.files import read_draft
from engine.tasks.verify.records import Draft, DraftEvent
from engine.tasks.verify.statement import verify
from engine.text.counts import counted
from engine.viewing import Viewer
from models.processor import require_avx2
from models.store.installed import ModelStore
from models.trouble import Trouble
from models.version import VERSION

_FOREIGN_SHARE = 0.2  # Of the pages, above which a multilingual embedder is worth a rebuild.


class Engine:
    """Safe to use from several threads. Nothing is written to the index until `indexer.start()`."""

    def __init__(self, folder: Path | None = None, store: ModelStore | None = None, key: Key | None = None) -> None:
        """An encrypted library needs the key that `engine.library.store.keys.unlock` gives."""
        require_avx2()
        self.store = store or ModelStore()
        self.library = WorkingLibrary(folder or default_folder(), key)
        self.runtimes = Runtimes(self.store)
        self.indexer = Indexer(self.library, self.runtimes)
        self.thorough = False
        self._turns, self._unsent = Turns(), Unsent()
        self.viewer = Viewer(self.library)
        self._directory = Directory()
        self._open_documents = OpenDocuments()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.indexer.close()
        self.viewer.close()
        self.runtimes.close()
        self.library.close()

    @property
    def tools(self) -> Tools:
        settings = Settings.chosen(self.thorough, self.runtimes.searches_on_gpu, self.runtimes.writes_on_gpu)
        return Tools(self.library, self.runtimes, settings, self._directory, self._open_documents)

    def set_thorough(self, thorough: bool) -> None:
        self.thorough = thorough

    def warm(self, chat: bool = True) -> None:
        """Load what a question will need, so that the question does not wait for it."""
        self._directory.follow(self.library.searchable())
        roles = ["embedder", "reranker", "extractor"]
        roles += ["multilingual-reranker"] if set(self._directory.languages) != {"en"} else []
        roles += ["entailer", "large-entailer", "chat"] if chat else []
        self.runtimes.warm([role for role in roles if self.runtimes.has(role)])
        self.library.index.warm()
        if chat and self.runtimes.has("chat") and probes.trust(self.runtimes).reads:
            for opening in (prompts.FORM, prompts.OPEN):
                list(self.runtimes.generate([*opening, {"role": "user", "content": ""}], 0))

    def search(self, request: Request, top: int = 10) -> Results:
        with self.indexer.yielding():
            return search(self.tools, self._picked(request), top, self.indexer.prefer)

    def all_matches(self, request: Request) -> Results:
        request = self._picked(request, keep_names=False)
        return all_matches(self.library, request, gaps(self.tools, request))

    def ask(
        self,
        request: Request,
        quotes_only: bool = False,
        stop: threading.Event | None = None,
        *,
        steps: bool = False,
        confirmed: bool = False,
        operation: Operation | None = None,
    ) -> Iterator[Event]:
        """With `steps` there are `Step` events too. `confirmed` goes ahead where the answer would be an estimate.

        `operation` is how the user wants the request taken.
        """
        request = self._picked(request)
        task = Task(self.tools, request, quotes_only, stop, confirmed, self.indexer.prefer, self.library.entries)
        return self._recorded(_shown(route.answer(task, operation), steps), request.scope)

    def converse(
        self,
        conversation_id: int,
        question: str,
        scope: tuple[str, ...] | None,
        stop: threading.Event | None = None,
        *,
        steps: bool = False,
        confirmed: bool = False,
        operation: Operation | None = None,
    ) -> Iterator[Event]:
        """Ask in the light of the conversation so far, and keep the answer in it."""
        ahead, earlier = self._unsent.taken(), self.library.conversations.answers(conversation_id)
        request = self._picked(Request(question, scope, turns_of(earlier)))
        task = Task(self.tools, request, False, stop, confirmed, self.indexer.prefer, self.library.entries, ahead)
        events = _shown(route.answer(task, operation, earlier[-1] if earlier else None), steps)
        tied = (Done(with_lenders(event.answer, earlier)) if isinstance(event, Done) else event for event in events)
        return self._recorded(tied, request.scope, conversation_id)

    def read_ahead(
        self, conversation_id: int | None, typed: str, scope: tuple[str, ...] | None, stop: threading.Event
    ) -> bool:
        """Reads a little of what `converse` will need. Returns whether there is more. Nothing is stored."""
        if not typed.strip() or self._turns.busy:
            self._unsent.taken()
            return False
        earlier = [] if conversation_id is None else self.library.conversations.answers(conversation_id)
        with self.indexer.yielding():
            return self._unsent.step(
                Task(self.tools, self._picked(Request(typed, scope, turns_of(earlier))), stop=stop)
            )

    def verify(self, request: Request, stop: threading.Event | None = None) -> Answer:
        request = self._picked(request, keep_names=False)
        with self.indexer.yielding():
            answer = verify(Task(self.tools, request, stop=stop))
        return replace(answer, record=self.record(request.scope, answer.citations))

    def read_draft(self, path: Path) -> Draft:
        return read_draft(path)

    def verify_draft(
        self, draft: Draft, scope: tuple[str, ...] | None = None, stop: threading.Event | None = None
    ) -> Iterator[DraftEvent]:
        with self.indexer.yielding():
            for event in self._turns.giving_way(verify_draft(self.tools, draft, scope, stop), stop):
                if isinstance(event, Done):
                    event = Done(replace(event.answer, record=self.record(scope, event.answer.citations)))
                yield event

    def summarize(
        self,
        document_id: str,
        stop: threading.Event | None = None,
        conversation_id: int | None = None,
        *,
        steps: bool = False,
        confirmed: bool = False,
    ) -> Iterator[Event]:
        """Unless `confirmed`, of a long document only the most telling parts are read."""
        document = self.library.searchable().get(document_id)
        if document is None:
            raise Trouble("That document has not been read, so it cannot be summarised. Look at its state in the list.")
        task = Task(self.tools, Request(""), stop=stop, confirmed=confirmed)
        events = (
            Done(replace(event.answer, question=f"Summarise {document.name}")) if isinstance(event, Done) else event
            for event in noting_amendments(task, summary(task, [document]))
            if steps or not isinstance(event, Step)
        )
        return self._recorded(events, (document_id,), conversation_id)

    def compare(self, old_id: str, new_id: str) -> Comparison:
        """What differs between two versions. Either may be a kept copy of a file that has changed since."""
        with self.indexer.yielding():
            return compare(self.library, old_id, new_id)

    def table_estimate(self, table: Table) -> float:
        self.runtimes.place_chat()
        return tables.estimate(self.tools, table)

    def fill(self, table: Table, stop: threading.Event | None = None) -> Iterator[TableCell]:
        """The cells that the table lacks, each kept as it comes if the table is a stored one."""
        with self.indexer.yielding():
            self.runtimes.place_chat()
            for cell in self._turns.giving_way(tables.fill(self.tools, table, stop), stop):
                if table.id > 0:
                    self.library.tables.put(table.id, cell)
                yield cell

    def read_playbook(self, path: Path) -> tuple[str, ...]:
        draft = read_draft(path)
        headings = {draft.text[start:end] for start, end in draft.headings}
        return rules_in(line for line in draft.text.split("\n") if line not in headings)

    def entries(self, job: Job, fresh: bool = False) -> Entries:
        """A chronology or a review as far as it has been read. `fresh` first drops that, but not a person's work."""
        work = self._work(job, None)
        if fresh:
            self.library.entries.clear(work.steps)
        return work.so_far(self.library.entries)

    def work_on(self, job: Job, stop: threading.Event | None = None) -> Iterator[Entry]:
        """The entries that it lacks, each kept as it comes."""
        with self.indexer.yielding():
            rest = self._work(job, stop).rest(self.library.entries, lambda: bool(stop and stop.is_set()))
            yield from self._turns.giving_way(rest, stop)

    def record(self, scope: Sequence[str] | None, citations: Sequence[Citation]) -> Record:
        cited = [self.library.document(key) for key in dict.fromkeys(c.document_id for c in citations)]
        searchable = self.library.searchable()
        # Only cited documents are named: erasing any other must leave no trace of it here.
        searched = counted(len(searchable if scope is None else set(scope) & searchable.keys()), "document")
        return Record(
            datetime.now().astimezone().isoformat(timespec="seconds"),
            f"The whole library ({searched})" if scope is None else f"{searched} chosen from the library",
            tuple((document.name, document.checksum) for document in cited if document),
            tuple(
                (model.role, model.name) for model in self.store.installed() if self.store.chosen(model.role) == model
            ),
            VERSION,
        )

    def suggestion(self) -> str | None:
        """Advice to change the embedder, when much of the library is in a language that it cannot read."""
        embedder, documents = self.store.chosen("embedder"), self.library.searchable().values()
        foreign = sum(document.pages for document in documents if document.card.language != "en")
        if not embedder or embedder.multilingual or foreign <= _FOREIGN_SHARE * sum(d.pages for d in documents):
            return None
        offer = next(offer for offer in self.store.offers() if offer.role == "embedder" and offer.multilingual)
        return (
            "Much of this library is not in English, and is searched by its words but not by meaning. "
            f"The model {offer.name} adds that, and lets you ask in one language about documents in another."
        )

    def layout(self, document_id: str) -> Layout | None:
        return self.viewer.layout(document_id)

    def page_image(self, document_id: str, page: int, scale: float) -> PageImage:
        return self.viewer.image(document_id, page, scale)

    def save_highlighted(self, document_id: str, citations: Sequence[Citation], out: Path) -> None:
        self.viewer.save_highlighted(document_id, citations, out)

    def unlock(self, document_id: str, password: str) -> None:
        self.viewer.passwords[document_id] = password
        self.indexer.unlock(document_id, password)

    def remove(self, document_ids: Sequence[str]) -> None:
        self.viewer.close()
        self._unsent.taken()
        self.indexer.remove(document_ids)
        for document_id in document_ids:
            self.viewer.passwords.pop(document_id, None)
        self._open_documents.forget()
        self._directory.follow(self.library.searchable())

    def _work(self, job: Job, stop: threading.Event | None) -> Work:
        task = Task(self.tools, Request("", job.scope), stop=stop)
        documents = sorted(task.documents, key=lambda one: one.name.casefold())
        return (review if job.rules else chronology)(task, documents, job)

    def _picked(self, request: Request, keep_names: bool = True) -> Request:
        return picked(request, self.library.searchable().values(), keep_names)

    def _recorded(
        self, events: Iterator[Event], scope: Sequence[str] | None, conversation_id: int | None = None
    ) -> Iterator[Event]:
        with self.indexer.yielding(), self._turns.question():
            for event in events:
                if isinstance(event, Done):
                    event = Done(replace(event.answer, record=self.record(scope, event.answer.citations)))
                    if conversation_id is not None:
                        self.library.conversations.append(conversation_id, event.answer)
                yield event


def _shown(events: Events, steps: bool) -> Iterator[Event]:
    with closing(events):
        yield from (event for event in events if steps or not isinstance(event, Step))
