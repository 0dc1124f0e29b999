"""Opens Stackroom, or an empty window, and prints the times at which it became usable. Imports nothing else."""

import json
import sys
import time


def main() -> None:
    from PySide6.QtCore import QEvent, QObject, Qt, QTimer
    from PySide6.QtGui import QKeyEvent
    from PySide6.QtWidgets import QApplication, QMainWindow

    times = {}
    empty = sys.argv[1:] == []

    class Watcher(QObject):
        def eventFilter(self, window: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint:
                window.removeEventFilter(self)
                QTimer.singleShot(0, lambda: painted(window))
            return False

    def painted(window: QMainWindow) -> None:
        if not empty:
            editor = window.workspace.chat.composer.editor
            QApplication.sendEvent(editor, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, "?"))
            assert editor.isVisible() and editor.toPlainText() == "?"
        times["usable"] = time.time()
        wait_for_documents(window)

    def wait_for_documents(window: QMainWindow) -> None:
        if empty or window.shelf.documents or window.shelf.failure:
            print(json.dumps(times | {"listed": time.time()}), flush=True)
            QApplication.quit()
        else:
            QTimer.singleShot(5, lambda: wait_for_documents(window))

    def watched_loop(*_: object) -> int:
        (window,) = (widget for widget in QApplication.topLevelWidgets() if isinstance(widget, QMainWindow))
        window.installEventFilter(Watcher(window))
        return loop()

    loop, QApplication.exec = QApplication.exec, watched_loop
    if empty:
        application, window = QApplication([]), QMainWindow()
        window.resize(1280, 720)
        window.show()
        application.exec()
    else:
        import main as stackroom

        sys.exit(stackroom.main())


if __name__ == "__main__":
    main()
