import llama_build
import pytest

from models import hardware


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.setattr(llama_build, "VENV", tmp_path)
    monkeypatch.setattr(llama_build, "APPLE_SILICON", False)
    monkeypatch.delenv("STACKROOM_GPU", raising=False)
    return tmp_path / "llama-backend"


@pytest.mark.parametrize(
    ("built", "processor", "extras", "wanted"),
    [
        ("cpu", "", [], ("cpu", "")),
        ("cpu", "avx512_vnni", [], ("cpu", "avx512_vnni")),
        ("cuda\navx512_vnni", "", ["test"], ("cuda", "")),
        ("cpu\navx512_vnni", "avx512_vnni", ["build"], ("cpu", "every")),
        ("vulkan\nevery", "avx512_vnni", [], ("vulkan", "every")),
    ],
)
def test_a_checkout_follows_its_processor_and_the_app_serves_every_one(
    record, monkeypatch, built, processor, extras, wanted
):
    record.write_text(built)
    monkeypatch.setattr(llama_build, "instructions_beyond_avx2", lambda: processor)
    assert llama_build.llama_wanted(llama_build.llama_built(), extras) == wanted
    options = llama_build.llama_options(*wanted)
    assert ("NATIVE=ON" in options) != ("ALL_VARIANTS=ON" in options) == ("every" in wanted)


def test_a_mac_uses_metal_until_it_is_told_not_to(record, monkeypatch):
    monkeypatch.setattr(llama_build, "APPLE_SILICON", True)
    assert llama_build.llama_built()[0] == "metal"
    monkeypatch.delenv("STACKROOM_DEVICE")
    monkeypatch.setattr(hardware, "_APPLE_SILICON", True)
    monkeypatch.setattr(hardware, "libraries", lambda package, name: [name] * (name == "ggml-metal"))
    monkeypatch.setattr(hardware.sys, "prefix", str(record.parent))
    mac = hardware.describe.__wrapped__()
    assert (mac.gpu, mac.torch_gpu) == ("Metal", None)
    monkeypatch.setenv("STACKROOM_GPU", "cpu")
    record.write_text("\n".join(llama_build.llama_wanted(llama_build.llama_built(), [])))
    assert llama_build.llama_built()[0] == "cpu"
    assert hardware.describe.__wrapped__().gpu is None


def test_only_wider_instructions_call_for_a_new_build(monkeypatch):
    monkeypatch.setattr(llama_build.sys, "platform", "linux")
    monkeypatch.setattr(llama_build.Path, "read_text", lambda _: "flags : smep avx2 avx_vnni avx512f\n\nflags : sve")
    assert llama_build.instructions_beyond_avx2() == "avx512f avx_vnni"


def test_a_gpu_is_counted_on_while_llama_is_compiled_for_it(compiler, monkeypatch):
    monkeypatch.delenv("STACKROOM_DEVICE")
    monkeypatch.setattr(hardware, "libraries", lambda package, name: [])
    monkeypatch.setattr(hardware, "card_memories", lambda: [8 << 30])
    assert hardware.describe.__wrapped__().gpu is None
    (compiler.folder / "llama-backend").write_text("cuda\n")
    assert hardware.describe.__wrapped__().gpu == "CUDA"
