"""The engine process's part: converting the library, and changing what opens it. No Qt here."""

from engine.library.store import conversion, keys
from engine.library.store.keys import Key
from gui.link.host import Service


class LockService(Service):
    def encrypt(self, passphrase: str, recovery_key: str | None) -> Key:
        with self.host.closed():
            self.host.key = conversion.encrypt(self.host.folder, passphrase, recovery_key)
            return self.host.key

    def decrypt(self, passphrase: str) -> None:
        key = keys.unlock(self.host.folder, passphrase)
        with self.host.closed():
            conversion.decrypt(self.host.folder, key)
            self.host.key = None

    def try_passphrase(self, passphrase: str) -> Key:
        return keys.unlock(self.host.folder, passphrase)

    def change_passphrase(self, key: Key, passphrase: str) -> None:
        keys.change_passphrase(self.host.folder, key, passphrase)

    def change_recovery_key(self, key: Key, recovery_key: str) -> None:
        keys.change_recovery_key(self.host.folder, key, recovery_key)
