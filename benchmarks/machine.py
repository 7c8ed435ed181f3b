"""Hardware and process statistics from /proc."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("skullbot", "python-telegram-bot", "aiogram")


def describe_machine() -> str:
    processor = _read_proc_field("cpuinfo", "model name") or platform.machine()
    cores, memory = len(os.sched_getaffinity(0)), _read_proc_bytes("meminfo", "MemTotal") / 2**30
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return (
        f"{processor}, {cores} cores, {memory:.0f} GB, load {os.getloadavg()[0]:.1f}\n"
        f"Linux {platform.release()}, Python {platform.python_version()}, {libraries}"
    )


def read_cpu_seconds(pid: int) -> float:
    """User and system time, over all threads."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def read_peak_resident_bytes(pid: int) -> int:
    return _read_proc_bytes(f"{pid}/status", "VmHWM")


def _read_proc_bytes(file: str, name: str) -> int:
    return 1024 * int(_read_proc_field(file, name).removesuffix("kB"))


def _read_proc_field(file: str, name: str) -> str:
    match = re.search(rf"^{name}\s*:\s*(.*)", Path("/proc", file).read_text(), re.MULTILINE)
    return match[1] if match else ""
