"""How the headers of a mail message are parsed."""

from email.message import EmailMessage
from email.policy import EmailPolicy
from typing import Any, cast


class _Forgiving(EmailPolicy):
    def header_fetch_parse(self, name: str, value: str) -> Any:
        try:
            return super().header_fetch_parse(name, value)
        except Exception:  # The parser has many ways to fail on a malformed header, which then stands as it is written.
            return value


HEADERS = cast("EmailPolicy[EmailMessage]", _Forgiving())
