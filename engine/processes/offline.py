"""Keeps a process off the network: by settings, by a refusal inside Python, and on Linux by the kernel."""

import ctypes
import errno
import os
import platform
import socket
import struct
import sys
from types import FrameType
from typing import Any

# Read by the libraries at import time. onnxruntime reports from native code, where no Python guard can see it.
OFFLINE_ENVIRONMENT = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}

_LOCAL = getattr(socket, "AF_UNIX", None)
_LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"}
_USES = {"socket.connect", "socket.bind", "socket.sendto", "socket.sendmsg"}
# For each processor: its audit number, and the numbers of the system calls socket and seccomp.
_KERNELS = {"x86_64": (0xC000003E, 41, 317), "aarch64": (0xC00000B7, 198, 277)}
_IO_URING_SETUP = 425  # A ring can open sockets without calling socket.
_X32_CALLS = 0x40000000  # A second numbering of the same calls on x86-64.


class NetworkRefused(PermissionError):
    def __init__(self) -> None:
        super().__init__(errno.EACCES, "Stackroom does not use the network")


def go_offline() -> None:
    """Call before importing any library. A child process can still be the model download."""
    os.environ.update(OFFLINE_ENVIRONMENT)
    if not python_refuses():
        sys.addaudithook(_refuse)


def give_up_network() -> None:
    """Go offline for good, children and native code included where the system allows. Local sockets still work."""
    go_offline()
    if sys.platform == "linux" and platform.machine() in _KERNELS and sys.maxsize > 2**32 and not kernel_refuses():
        _load_gpu_driver()
        _install_filter(*_KERNELS[platform.machine()])


def python_refuses() -> bool:
    """Found by raising the event that a name look-up would, without making one."""
    try:
        sys.audit("socket.gethostbyname", "localhost")
    except NetworkRefused:
        return True
    return False


def kernel_refuses() -> bool:
    """Found by asking for a socket of no family, which only the filter answers with "access denied"."""
    if sys.platform != "linux":
        return False
    libc = ctypes.CDLL(None, use_errno=True)
    return libc.socket(socket.AF_UNSPEC, socket.SOCK_DGRAM, 0) == -1 and ctypes.get_errno() == errno.EACCES


def _refuse(event: str, args: tuple[Any, ...]) -> None:
    if not event.startswith("socket."):
        return
    if event == "socket.__new__":
        remote = args[1] not in (_LOCAL, -1)  # -1 wraps a descriptor that is already open.
    else:
        remote = event in _LOOKUPS or (event in _USES and args[0].family != _LOCAL)
    if remote and not _making_a_pair():
        raise NetworkRefused


def _making_a_pair() -> bool:
    """On Windows asyncio, which LanceDB runs on, wakes itself through two sockets joined over loopback."""
    frame: FrameType | None = sys._getframe()
    while frame and not (frame.f_code.co_name.endswith("socketpair") and frame.f_globals is vars(socket)):
        frame = frame.f_back
    return frame is not None


def _load_gpu_driver() -> None:
    """The filter costs this process and its children the setuid programs with which NVIDIA's driver loads itself."""
    from models import nvidia

    if nvidia.cuda_awaits_loading():
        from models.hardware import describe

        hardware = describe()  # It runs nvidia-smi, which loads the rest of the driver.
        if hardware.gpu == "CUDA" or hardware.torch_gpu:
            nvidia.load_cuda()


def _install_filter(architecture: int, socket_call: int, seccomp_call: int) -> None:
    load, if_equal, if_at_least, answer = 0x20, 0x15, 0x35, 0x06
    allow, fail = 0x7FFF0000, 0x00050000
    # Each step is an operation, the steps to skip if true and if false, and a value.
    steps = [
        (load, 0, 0, 4),  # The architecture.
        (if_equal, 0, 8, architecture),
        (load, 0, 0, 0),  # The call.
        (if_at_least, 6, 0, _X32_CALLS),
        (if_equal, 5, 0, _IO_URING_SETUP),
        (if_equal, 0, 3, socket_call),
        (load, 0, 0, 16),  # Its first argument, the family.
        (if_equal, 1, 0, socket.AF_UNIX),
        (answer, 0, 0, fail | errno.EACCES),
        (answer, 0, 0, allow),
        (answer, 0, 0, fail | errno.ENOSYS),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    libc, word = ctypes.CDLL(None), ctypes.c_ulong
    no_new_privileges, set_filter, on_every_thread = 38, 1, 1
    # A kernel may decline. The privacy report asks kernel_refuses, so it does not claim what failed here.
    libc.prctl(no_new_privileges, word(1), word(0), word(0), word(0))
    libc.syscall(word(seccomp_call), word(set_filter), word(on_every_thread), program)
