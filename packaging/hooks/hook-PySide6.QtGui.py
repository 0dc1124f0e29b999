"""PyInstaller's own hook, less the GTK theme, which would bring the whole of GTK along."""

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in binaries if "qgtk3" not in source]
