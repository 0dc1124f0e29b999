"""Calls by name, until their callers have services of their own."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from engine import privacy
from gui.link.host import Service


class NamedCalls(Service):
    def method(self, name: str) -> Callable[..., Any]:
        return getattr(self, name) if hasattr(NamedCalls, name) else attrgetter(name)(self.engine)

    def call(self, name: str, *args: object) -> Any:
        return self.method(name)(*args)

    def privacy(self) -> privacy.PrivacyReport:
        return privacy.report(self.host.folder)

    def set_thorough(self, thorough: bool) -> None:
        self.host.set_thorough(thorough)
