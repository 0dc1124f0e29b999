"""The window's way to the notes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gui.link.remote import remote

if TYPE_CHECKING:
    from gui.notes.service import NotesService

NOTES: NotesService = remote("gui.notes.service:NotesService")
