"""Stand-ins for objects of the engine process: to mypy the real thing, and to the bridge an address.

`bridge.call(ENGINE.indexer.add, paths, then=show)` is checked against `Indexer.add`, arguments and result, although
the window never imports the engine, which would take seconds.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from engine.engine import Engine
    from gui.facts.service import FactsService
    from gui.link.host import Host
    from gui.link.services.chat import ChatService
    from gui.link.services.library import LibraryService
    from gui.link.services.models import ModelService
    from gui.link.services.upkeep import UpkeepService
    from gui.link.services.viewer import ViewerService


class Address(NamedTuple):
    service: str  # A subclass of `Service`, as "module:Class".
    path: tuple[str, ...]  # The attributes that lead from it to a method.


class _StandIn:
    def __init__(self, address: Address) -> None:
        self._address = address

    def __getattr__(self, name: str) -> _StandIn:
        return _StandIn(self._address._replace(path=(*self._address.path, name)))


def remote(service: str) -> Any:
    """A stand-in for the `Service` named as "module:Class". Annotate it with that class."""
    return _StandIn(Address(service, ()))


def address_of(method: object) -> Address:
    if not isinstance(method, _StandIn):
        raise TypeError("Only a method of a stand-in can run in the engine process.")
    return method._address


ENGINE: Engine = remote("gui.link.host:Service").engine
HOST: Host = remote("gui.link.host:Service").host
CHAT: ChatService = remote("gui.link.services.chat:ChatService")
LIBRARY: LibraryService = remote("gui.link.services.library:LibraryService")
MATTER: FactsService = remote("gui.facts.service:FactsService")
MODELS: ModelService = remote("gui.link.services.models:ModelService")
UPKEEP: UpkeepService = remote("gui.link.services.upkeep:UpkeepService")
VIEWER: ViewerService = remote("gui.link.services.viewer:ViewerService")
