"""encrypt, decrypt, passphrase and --passphrase-file."""

import pytest

from engine.cli.terminal import Terminal
from engine.library.store import conversion, keys
from engine.library.store.folder import is_encrypted
from tests.engine.cli.papers import write_pdf
from tests.engine.library.test_erasure import traces
from tests.engine.library.test_upkeep import contents


@pytest.fixture
def given(tmp_path, monkeypatch):
    """The flag and a file for a passphrase."""
    monkeypatch.setattr(keys, "COST", (1, 8192))

    def flags(passphrase, encoding="utf-8", flag="--passphrase-file"):
        file = tmp_path / flag.strip("-")
        file.write_bytes(passphrase.encode(encoding))
        return flag, file

    return flags


def test_a_script_encrypts_uses_rekeys_and_decrypts(stackroom, run_in, library, given, tmp_path):
    listed = stackroom("list", "--json").json
    reply = stackroom(*given("pâté on rye toast\n"), "encrypt", "--recovery-key", "--json")
    assert "no other way back" in reply.err and "free space" in reply.json["message"]
    before = contents(library)
    for argv in (["list"], ["check", "--repair"], ["decrypt"], ["encrypt"], ["remove", "kiln.txt"]):
        wrong, none = stackroom(*given("a guess"), *argv), stackroom(*argv)
        assert (wrong.status, none.status) == (1, 1) and "is wrong" in wrong.err and "--passphrase-file" in none.err
    assert contents(library) == before
    for encoding in ("utf-8-sig", "utf-16"):
        assert stackroom("list", "--json", *given("pâté on rye toast\r\n", encoding)).json == listed

    new = given("short", flag="--new-passphrase-file")
    assert "guessed" in stackroom(*given(reply.json["recovery_key"]), "passphrase", *new).err
    assert stackroom(*given("short"), "search", "kiln", "--json").json["passages"][0]["file"] == "kiln.txt"
    assert stackroom(*given("short"), "backup", tmp_path / "b.zip", "--json").json["encrypted"]
    assert run_in(tmp_path / "restored", "restore", tmp_path / "b.zip", "--json").json["encrypted"]
    assert run_in(tmp_path / "restored", *given("short"), "list", "--json").json == listed
    assert "would be overwritten" in stackroom(*given("short"), "backup", given("short")[1]).err

    assert stackroom(*given("short"), "decrypt").status == 0 and stackroom("list", "--json").json == listed
    assert "not encrypted" in stackroom(*given("short"), "list").err


def test_a_new_library_with_a_passphrase_file_is_encrypted_from_the_start(run_in, given, tmp_path):
    for bad in ("", "\n", "two\nlines"):
        assert "on one line" in run_in(tmp_path / "new", *given(bad), "list").err and not (tmp_path / "new").exists()
    assert run_in(tmp_path / "new", *given("four unrelated plain words"), "list").status == 0
    assert "is encrypted" in run_in(tmp_path / "new", "list").err


def test_a_terminal_is_asked(stackroom, given, monkeypatch):
    typed = iter(["one thing", "another", "four plain words", "four plain words", "a slip", "four plain words"])
    monkeypatch.setattr(Terminal, "can_prompt", True)
    monkeypatch.setattr("getpass.getpass", lambda prompt: next(typed))
    assert "differ" in stackroom("encrypt").err
    assert "Recovery key: " in stackroom("encrypt", stdin=b"y\n").out
    reply = stackroom("list")
    assert "is wrong" in reply.err and "kiln.txt" in reply.out


def test_the_end_of_input_at_the_offer_of_a_recovery_key_changes_nothing(stackroom, library, monkeypatch):
    monkeypatch.setattr(Terminal, "can_prompt", True)
    monkeypatch.setattr("getpass.getpass", lambda prompt: "four plain words")
    reply = stackroom("encrypt", stdin=b"")
    assert reply.status == 1 and "nothing was done" in reply.err and not is_encrypted(library)


@pytest.fixture
def adding_locked(stackroom, given, tmp_path, monkeypatch):
    """Adds a locked PDF at a terminal, where someone types these secrets and those other answers."""
    locked = write_pdf(tmp_path / "locked.pdf", "The gallimaufry is behind the clock.", password="sesame")

    def add(secrets, answers=b"", *flags):
        with monkeypatch.context() as patch:
            patch.setattr(Terminal, "can_prompt", True)
            patch.setattr("getpass.getpass", lambda prompt: secrets.pop(0))
            return stackroom("add", locked, "--wait", "searchable", *flags, stdin=answers)

    return add


def test_unlocking_a_document_gives_the_library_a_passphrase_first(
    adding_locked, stackroom, given, library, monkeypatch
):
    encrypt, before = conversion.encrypt, []
    monkeypatch.setattr(
        conversion, "encrypt", lambda *args: before.append(traces(library, "gallimaufry")) or encrypt(*args)
    )
    reply = adding_locked(["a slip", "sesame", "four plain words", "four plain words"], b"\n\n")
    assert reply.status == 0 and "does not open" in reply.err and "Recovery key: " in reply.err
    assert before == [set()] and is_encrypted(library) and not traces(library, "gallimaufry")
    assert "behind the clock" in stackroom(*given("four plain words"), "text", "locked.pdf").out


def test_its_text_is_kept_unencrypted_only_on_the_user_s_word(adding_locked, stackroom, library):
    for secrets, answers in ((["sesame"], b"skip\n"), (["sesame"], b""), (["sesame", "one thing", "another"], b"\n")):
        assert adding_locked(secrets, answers).status == 1
        assert not is_encrypted(library) and not traces(library, "gallimaufry")
    for answers, *flags in ((b"unencrypted\n",), (b"", "--unencrypted")):
        assert adding_locked(["sesame"], answers, *flags).status == 0
        assert "behind the clock" in stackroom("text", "locked.pdf").out
        assert stackroom("remove", "locked.pdf").status == 0
