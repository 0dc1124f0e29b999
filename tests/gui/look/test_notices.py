from PySide6.QtWidgets import QAbstractButton

from gui.look.notices import Notices
from tests.gui.user import until


def test_dismissed_advice_stays_away_at_the_next_start_but_a_warning_returns():
    def started():
        notices = Notices()
        notices.post("tip", "Try the other model.", lasting=True)
        notices.post("disk", "The disk is full.", warning=True)
        return notices, notices.findChildren(QAbstractButton)

    first, buttons = started()
    assert len(buttons) == 2
    for button in buttons:
        button.click()
    assert first.isHidden()
    until(lambda: not first.findChildren(QAbstractButton))  # Or deleting a notice would free its parent under Qt.
    second, buttons = started()
    assert (second.isHidden(), len(buttons)) == (False, 1)
