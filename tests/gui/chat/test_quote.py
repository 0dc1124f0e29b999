"""A source card."""

from engine.records import Citation
from gui.chat.quote import QuoteCard
from gui.look.controls import Line
from tests.gui.user import words

HEADING = "12.3 Termination for convenience by either party after the first year"


def cited(context):
    return Citation(1, "id", "lease.pdf", "lease.pdf", 4, "Ninety days.", context)


def test_a_narrow_card_keeps_the_start_of_its_heading():
    def drawn(heading):
        card = QuoteCard(cited(f"Lease › {heading}"), folded=True)
        card.setFixedWidth(330)
        card.show()
        assert card.findChildren(Line)[-1].text() == f"· {heading}"
        picture = card.grab().toImage()
        card.close()
        return picture

    assert drawn(HEADING) == drawn(HEADING.replace("first year", "third month")) != drawn(HEADING.replace("12", "47"))


def test_a_long_context_keeps_its_heading_and_its_columns():
    said = words(QuoteCard(cited(f"Lease › {HEADING}\n{'and so on ' * 40}\nNotice | Fee"), show_quote=False))
    assert said.startswith(HEADING) and "Notice | Fee" in said
