"""The menu bar, and with it every shortcut."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from engine.sample import SAMPLE
from gui.library.actions import DocumentActions
from gui.library.libraries import Libraries
from gui.look import dialogs
from gui.look.controls import Action, entry, live_menu
from gui.look.theme import SCHEMES, theme
from gui.panes import Panes
from gui.sidebar import Sidebar
from gui.workspace import SEARCH, VIEWS, Workspace

Key = QKeySequence.StandardKey
_ABOUT = (
    "Ask your documents, offline, and open the lines each answer came from.\n\n"
    "Answers are written by a small model on this computer and compared with their sources by code. "
    "That check can be wrong too: when it matters, open the citation."
)


@dataclass(frozen=True)
class Menus:
    window: QMainWindow
    workspace: Workspace
    panes: Panes
    sidebar: Sidebar
    documents: DocumentActions
    libraries: Libraries
    show_settings: Action
    show_privacy: Action
    lock_now: Action

    def build(self) -> None:
        bar = self.window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        self._document(bar.addMenu("&Document"))
        self._help(bar.addMenu("&Help"))

    def _file(self, menu: QMenu) -> None:
        _add(menu, "New conversation", self.workspace.new_conversation, Key.New)
        _add(menu, "New table", self.workspace.new_table, "Ctrl+T")
        menu.addSeparator()
        _add(menu, "Add documents…", self.documents.choose_files, Key.Open)
        _add(menu, "Add a folder…", self.documents.choose_folder, "Ctrl+Shift+O")
        _add(menu, "Watched folders…", self.documents.show_watched)
        _add(menu, "Skipped files…", self.documents.show_skipped)
        _add(menu, "Kept copies…", self.documents.show_kept)
        menu.addSeparator()
        _submenu(menu, "Export", live_menu(menu, self.workspace.fill_exports))
        _submenu(menu, "Library", live_menu(menu, self.libraries.fill_menu))
        _add(menu, "Lock now", self.lock_now, "Ctrl+Shift+L")
        menu.addSeparator()
        _add(menu, "Settings…", self.show_settings, "Ctrl+,").setMenuRole(QAction.MenuRole.PreferencesRole)
        _add(menu, "Quit", self.window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self, menu: QMenu) -> None:
        def focused(method: str) -> None:
            if act := getattr(QApplication.focusWidget(), method, None):
                act()

        def find() -> None:
            if self.panes.viewing:
                self.panes.viewer.finder.summon()
            else:
                self.workspace.go(SEARCH)

        _add(menu, "Undo", partial(focused, "undo"), Key.Undo)
        _add(menu, "Cut", partial(focused, "cut"), Key.Cut)
        _add(menu, "Copy", partial(focused, "copy"), Key.Copy)
        _add(menu, "Paste", partial(focused, "paste"), Key.Paste)
        _add(menu, "Select all", partial(focused, "selectAll"), Key.SelectAll)
        menu.addSeparator()
        _add(menu, "Find", find, Key.Find)
        _add(menu, "Check a statement", self.workspace.check_statement, "Ctrl+K")
        _add(menu, "Check a draft", self.workspace.check_draft, "Ctrl+Shift+K")
        _add(menu, "Stop", self.workspace.stop, "Ctrl+.")

    def _view(self, menu: QMenu) -> None:
        def schemes(inner: QMenu) -> None:
            for scheme, name in SCHEMES.items():
                entry(inner, name, partial(theme().set_scheme, scheme), theme().scheme == scheme)

        for view, name in enumerate(VIEWS):
            _add(menu, name, partial(self.workspace.go, view), f"Ctrl+{view + 1}")
        menu.addSeparator()
        _add(menu, "Documents", partial(self.sidebar.show_tab, 0), "Ctrl+D")
        _add(menu, "History", partial(self.sidebar.show_tab, 1), "Ctrl+Shift+H")
        _add(menu, "Show or hide the library", self.panes.toggle_sidebar, "Ctrl+B")
        _add(menu, "Next pane", self.panes.focus_next, "F6")
        menu.addSeparator()
        _submenu(menu, "Appearance", live_menu(menu, schemes))
        _add(menu, "Larger text", lambda: theme().set_scale(theme().scale + 0.1), "Ctrl+>")
        _add(menu, "Smaller text", lambda: theme().set_scale(theme().scale - 0.1), "Ctrl+<")
        _add(menu, "Normal text", partial(theme().set_scale, 1.0))

    def _document(self, menu: QMenu) -> None:
        panes = self.panes

        def cite(by: int) -> None:
            if panes.viewing and panes.viewer.citations:
                panes.viewer.step(by)
            elif turns := [turn for turn in self.workspace.chat.turns if turn.citations]:
                panes.viewer.cite(turns[-1].citations, 0)

        _add(menu, "Next citation", partial(cite, 1), "Ctrl+]")
        _add(menu, "Previous citation", partial(cite, -1), "Ctrl+[")
        menu.addSeparator()
        needing = [
            _add(menu, "Next match", lambda: panes.viewer.finder.step(1), Key.FindNext),
            _add(menu, "Previous match", lambda: panes.viewer.finder.step(-1), Key.FindPrevious),
            _add(menu, "Go to page", lambda: panes.viewer.go_to_page(), "Ctrl+L"),
            menu.addSeparator(),
            _add(menu, "Highlight the selection", lambda: self.workspace.notebook.highlight(), "Ctrl+E"),
            _add(menu, "Add a note to the selection…", lambda: self.workspace.notebook.annotate(), "Ctrl+Shift+E"),
            menu.addSeparator(),
            _add(menu, "Zoom in", lambda: panes.viewer.zoom(1), Key.ZoomIn, "Ctrl+="),
            _add(menu, "Zoom out", lambda: panes.viewer.zoom(-1), Key.ZoomOut),
            _add(menu, "Fit to width", lambda: panes.viewer.zoom(None), "Ctrl+0"),
            menu.addSeparator(),
            _add(menu, "Close the document", lambda: panes.viewer.dismiss(), Key.Close),
        ]
        for action in needing:
            action.setEnabled(False)
            panes.viewing_changed.connect(action.setEnabled)

    def _help(self, menu: QMenu) -> None:
        def about() -> None:
            from models.version import VERSION

            dialogs.tell(self.window, f"Stackroom {VERSION}", _ABOUT)

        _add(menu, "Add the sample document", partial(self.documents.add, [SAMPLE]))
        _add(menu, "Privacy", self.show_privacy)
        _add(menu, "About Stackroom", about).setMenuRole(QAction.MenuRole.AboutRole)


def _add(menu: QMenu, text: str, act: Action, *keys: str | QKeySequence.StandardKey) -> QAction:
    action = entry(menu, text, act)
    bindings = (QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)] for key in keys)
    # A key named twice would be ambiguous, and Qt would then ignore it.
    action.setShortcuts(list({one.toString(): one for group in bindings for one in group}.values()))
    return action


def _submenu(menu: QMenu, title: str, child: QMenu) -> None:
    child.setTitle(title)
    menu.addMenu(child)
