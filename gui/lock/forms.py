"""The dialogs that take a new passphrase and show a recovery key."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QTextDocument
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.library.store import keys
from gui.look.controls import STRETCH, Action, Button, Field, Item, column, label, panel, row
from gui.look.dialogs import Dialog


def secret_field(name: str, large: bool = False) -> Field:
    field = Field(name, large=large)
    field.setEchoMode(QLineEdit.EchoMode.Password)
    return field


def ask_new_passphrase(
    parent: QWidget,
    title: str,
    verb: str,
    act: Callable[[str], object],
    *above: Item,
    refusal: str = "Cancel",
    instead: tuple[str, Action] | None = None,
) -> None:
    first, again = secret_field("New passphrase"), secret_field("The same again")
    hint = label(kind="muted")
    hint.setMinimumHeight(2 * hint.fontMetrics().lineSpacing())
    hint.setAlignment(Qt.AlignmentFlag.AlignTop)
    dialog = Dialog(parent, title, *above, first, again, hint, width=500)
    dialog.offer(refusal)
    if instead:
        dialog.offer(*instead)
    go = dialog.offer(verb, lambda: act(first.text()), "primary", default=True)

    def judge() -> None:
        typed, repeated = first.text(), again.text()
        go.setEnabled(bool(typed.strip()) and typed == repeated)
        if not typed.startswith(repeated):
            hint.setText("The two differ.")
        elif 0 < len(typed) < keys.ADVISED_LENGTH:
            hint.setText(keys.TOO_SHORT)
        else:
            hint.setText("Four or more unrelated words make a good passphrase.")

    first.textChanged.connect(judge)
    again.textChanged.connect(judge)
    first.returnPressed.connect(again.setFocus)
    judge()
    first.setFocus()
    dialog.open()


def offer_recovery_key(parent: QWidget, library: str, recovery_key: str, use: Action, without: Action | None) -> None:
    """Shown before the key is in force, so that none exists which nobody has seen."""
    shown = label(recovery_key, "heading", wrap=False, centre=True, select=True)
    shown.setAccessibleName("Recovery key")
    shown.setFont(_fixed_font())
    card = panel(column(shown, margins=(16, 16, 16, 16)), "card")
    lead = label("If you forget the passphrase, this key opens the library.")
    printing = Button("Print…", lambda: _print(dialog, recovery_sheet(library, recovery_key)))
    dialog = Dialog(parent, "Recovery key", lead, card, row(printing, STRETCH), label(keys.KEEP_IT, "muted"), width=560)
    dialog.offer("Cancel")
    if without:
        dialog.offer("Go on without one", without)
    dialog.offer("I have kept it", use, "primary")
    printing.setFocus()
    dialog.open()


def recovery_sheet(library: str, recovery_key: str) -> QTextDocument:
    sheet = QTextDocument()
    sheet.setDefaultFont(_fixed_font())
    sheet.setPlainText(
        f"Stackroom recovery key\nLibrary: {library}\n\n{recovery_key}\n\n"
        "Type it where Stackroom asks for the passphrase. Anyone who has this sheet can open the library and its "
        f"backups, so keep it away from the computer. {keys.NO_WAY_BACK}"
    )
    return sheet


def _fixed_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    font.setPointSize(12)
    return font


def _print(parent: QWidget, sheet: QTextDocument) -> None:
    from PySide6.QtPrintSupport import QPrintDialog, QPrinter

    printer = QPrinter()
    if QPrintDialog(printer, parent).exec():
        sheet.print_(printer)
