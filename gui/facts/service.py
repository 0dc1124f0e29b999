"""What the facts panel asks of the engine process. No Qt here."""

from collections.abc import Sequence

from engine.library.records import FactName
from engine.matter.facts import facts_of
from engine.records import Fact
from engine.review import corrections
from gui.link.host import Service


class FactsService(Service):
    def facts(self, document_id: str) -> list[Fact]:
        document = self.engine.library.document(document_id)
        return facts_of(self.engine.library, document) if document else []

    def correct(self, document_id: str, fact: FactName, values: Sequence[str] | None) -> None:
        corrections.correct(self.engine.library, document_id, fact, values)
