"""Downloads a model's files from the Hugging Face hub. The only network code in Stackroom.

No token is sent: every model on offer is public, and a stale one that another program left would get it refused.
"""

import hashlib
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub.errors import FileMetadataError, HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.file_download import http_get  # hf_hub_download starts again after an interruption; this resumes.
from huggingface_hub.utils import build_hf_headers

from models.checksums import sha256
from models.quiet import hide_progress_bars
from models.store.catalogue import Source
from models.store.install import is_needed
from models.store.space import require_space, space_needed
from models.trouble import Refused, Trouble

_TIMEOUT_SECONDS = 30
_REFUSALS = (401, 403, 404, 410, 451)
_AGAIN = "Fetch again to carry on from where it stopped."


@dataclass(frozen=True)
class _File:
    url: str
    path: Path
    size: int
    checksum: str

    @property
    def part(self) -> Path:
        """Named by its checksum, so that halves of two revisions are never joined."""
        return self.path.with_name(f".{self.path.name}.{re.sub(r'[^0-9a-f]', '', self.checksum)[:16]}.part")


class _Counting(io.FileIO):
    def __init__(self, path: Path, report: Callable[[int], None]) -> None:
        super().__init__(path, "ab")
        self._report = report

    def write(self, data: Any) -> int:
        rest = memoryview(data)
        while rest:  # A disk that is filling up takes part of it, and refuses only the next try.
            rest = rest[super().write(rest) :]
        self._report(self.tell())
        return len(data)


def download(source: Source, role: str, folder: Path, report: Callable[[int, int], None]) -> None:
    """Bring `folder` up to date with the source, reporting bytes done and in all."""
    hide_progress_bars()
    hub.logging.set_verbosity_error()
    hub.constants.DOWNLOAD_CHUNK_SIZE = 1 << 20  # With its usual 10 MB, progress on a slow line would seem to hang.
    try:
        folder.mkdir(parents=True, exist_ok=True)
        files = _list(source, folder)
        total = sum(file.size for file in files)
        present = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        needed = max(0, total - present) + space_needed(total, role, bool(source.file))
        require_space(folder, needed, f"Fetching {source.repository}")
        done = 0
        for file in files:
            _get(file, lambda count, before=done: report(before + count, total))  # type: ignore[misc]
            done += file.size
            report(done, total)
    except HfHubHTTPError as error:
        status = error.response.status_code
        if status in _REFUSALS:
            raise Refused(f"The model hub refused {source.repository} (status {status}).") from None
        raise Trouble(f"The model hub is having trouble (status {status}). Wait a while. {_AGAIN}") from None
    except (httpx2.HTTPError, FileMetadataError, OfflineModeIsEnabled) as error:
        raise Trouble(
            f"The model hub at {hub.constants.ENDPOINT} cannot be reached ({type(error).__name__}). Check the "
            "connection and fetch again, or import a bundle of models made on another computer."
        ) from None
    except OSError as error:
        raise Trouble(f"The download failed ({error.strerror or 'a file came incomplete'}). {_AGAIN}") from None


def _list(source: Source, folder: Path) -> list[_File]:
    try:
        about = hub.model_info(source.repository, timeout=_TIMEOUT_SECONDS, token=False)
    except (ValueError, TypeError, KeyError):
        raise FileMetadataError from None  # Not the hub's answer: a hotel's sign-in page, say.
    offered = [sibling.rfilename for sibling in about.siblings or []]
    names = [name for name in offered if (name == source.file if source.file else is_needed(name))]
    if not any(name.endswith((".gguf", ".safetensors")) for name in names):
        raise Refused(f"{source.repository} no longer has the model's weights.")
    files = []
    for name in names:
        url = hub.hf_hub_url(source.repository, name, revision=about.sha)
        facts = hub.get_hf_file_metadata(url, timeout=_TIMEOUT_SECONDS, token=False)
        files.append(_File(url, folder / name, facts.size or 0, facts.etag or ""))
    return files


def _get(file: _File, report: Callable[[int], None]) -> None:
    if file.path.exists() and _matches(file.path, file):
        return
    file.path.parent.mkdir(exist_ok=True)
    if file.part.exists() and file.part.stat().st_size > file.size:
        file.part.unlink()
    with _Counting(file.part, report) as out:
        start = file.part.stat().st_size
        report(start)
        headers = build_hf_headers(token=False)
        http_get(file.url, out, resume_size=start, headers=headers, expected_size=file.size or None)
    if not _matches(file.part, file):
        file.part.unlink()
        raise Trouble(f"{file.path.name} was damaged on the way: it does not match its checksum. Fetch again.")
    file.part.replace(file.path)


def _matches(path: Path, file: _File) -> bool:
    """The hub tags a large file with its SHA-256 and a small one with its git hash."""
    if re.fullmatch("[0-9a-f]{64}", file.checksum):
        return sha256(path) == file.checksum
    size = path.stat().st_size
    if re.fullmatch("[0-9a-f]{40}", file.checksum):
        return hashlib.sha1(b"blob %d\0" % size + path.read_bytes(), usedforsecurity=False).hexdigest() == file.checksum
    return file.size in (0, size)
