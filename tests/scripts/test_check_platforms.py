"""The check of the pins, with the real uv, against an index that the test lays out."""

import os
import re
import subprocess
import sys
import zipfile

import check_platforms
import platforms
import pytest
from check_platforms import Resolver, check

EVERYWHERE = ["manylinux_2_34_x86_64", "manylinux_2_39_aarch64", "macosx_14_0_arm64", "win_amd64"]
NONE_CHECKED = [f"NOT CHECKED: {system.title}" for system in platforms.SYSTEMS]
REFUSING = """
import http.server, sys
class Refusal(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(int(sys.argv[1]))
server = http.server.HTTPServer(("127.0.0.1", 0), Refusal)
print(server.server_port)
server.serve_forever()
"""


@pytest.fixture
def index(tmp_path, monkeypatch):
    """Named only in pip's settings."""
    for name in [name for name in os.environ if name.startswith("PIP_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "index").as_uri())
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(platforms, "PYTHONS", ("3.13",))
    return tmp_path / "index"


@pytest.fixture
def served(index, monkeypatch):
    """The index on loopback, from a server that gives only whole files. Returns the server."""
    index.mkdir()
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", index]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        monkeypatch.setenv("PIP_INDEX_URL", re.search(r"http://[\d.:]+", server.stdout.readline())[0])
        yield server
        server.kill()


def publish(index, name, tags, requires=None):
    (index / name).mkdir(parents=True)
    stem, links = f"{name.replace('-', '_')}-1.0", []
    for tag in tags:
        with zipfile.ZipFile(index / name / f"{stem}-{tag}.whl", "w") as wheel:
            needs = f"Requires-Dist: {requires}\n" if requires else ""
            wheel.writestr(f"{stem}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n{needs}")
        links.append(f'<a href="{stem}-{tag}.whl">{stem}-{tag}.whl</a>')
    (index / name / "index.html").write_text("\n".join(links))


def outcome(index, capsys, name):
    """The exit status, the systems that are not passed, and all that is printed."""
    pins = index.with_name("pins.txt")
    pins.write_text(f"{name}==1.0\n")
    status, said = check(Resolver([name], pins)), capsys.readouterr().out
    return status, re.findall(r"^((?:FAILED|NOT CHECKED): .*), Python", said, re.MULTILINE), said


@pytest.mark.parametrize(
    ("old", "new", "failed"),
    [
        ("", "", []),
        ("macosx_14_0", "macosx_15_0", ["FAILED: macOS, Apple silicon"]),
        ("2_39_aarch64", "2_40_aarch64", ["FAILED: Linux, ARM"]),
        ("cp313-cp313-win", "cp312-cp312-win", ["FAILED: Windows, x86-64"]),
    ],
)
def test_a_pin_without_a_wheel_fails_for_that_system_alone(index, capsys, old, new, failed):
    publish(index, "pictures", [f"cp313-cp313-{tag}".replace(old, new) for tag in EVERYWHERE])
    status, systems, said = outcome(index, capsys, "pictures")
    assert (status, systems, "pictures==1.0" in said) == (bool(failed), failed, bool(failed))


@pytest.mark.parametrize(("brought_on", "failed"), [("Linux", []), ("Windows", ["FAILED: Windows, x86-64"])])
def test_cuda_may_come_only_where_the_set_up_takes_another_torch(index, capsys, brought_on, failed):
    publish(index, "torch", ["py3-none-any"], f'nvidia-cudnn; platform_system == "{brought_on}"')
    publish(index, "nvidia-cudnn", ["py3-none-any"])
    assert outcome(index, capsys, "torch")[:2] == (bool(failed), failed)


def test_no_wheel_is_downloaded_from_an_index_that_cannot_give_a_part_of_one(index, served, capsys):
    publish(index, "torch", ["py3-none-any"])
    status, systems, _ = outcome(index, capsys, "torch")
    assert (status, systems) == (0, NONE_CHECKED)
    served.kill()
    requests = served.stderr.read()
    assert "GET /torch/ " in requests and not re.search(r"GET \S+\.whl ", requests)


def test_an_index_that_is_down_is_reported_and_fails_nobody(index, served, capsys):
    served.kill()
    served.wait()
    status, systems, said = outcome(index, capsys, "torch")
    assert (status, systems) == (0, NONE_CHECKED)
    assert "could not be asked" in said


@pytest.mark.parametrize("code", [401, 403])
def test_an_index_that_refuses_fails_nobody(index, monkeypatch, capsys, code):
    with subprocess.Popen([sys.executable, "-u", "-c", REFUSING, str(code)], stdout=subprocess.PIPE) as server:
        try:
            monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{int(server.stdout.readline())}")
            status, systems, _ = outcome(index, capsys, "torch")
        finally:
            server.kill()
    assert (status, systems) == (0, NONE_CHECKED)


def test_what_llama_cpp_needs_is_resolved_in_its_place():
    names = {re.match(r"[\w-]+", line)[0] for line in check_platforms.requirements()}
    assert {"diskcache", "pyinstaller", "pytest", "torch"} <= names
    assert not {"llama-cpp-python", "uvicorn"} & names
