"""Each real peer runs in an environment of its own, since their pins conflict with ours and each other's.

`python -m tests.peers.environments` installs them all ahead of the tests.
"""

import fcntl
import os
import subprocess
import sys
from pathlib import Path

from uv import find_uv_bin

from scripts.local.programs import ROOT

HERE = Path(__file__).parent
PROGRAMS = HERE / "programs"
_FOLDER = ROOT / ".cache" / "peers"


def python_of(name):
    """Return the interpreter of an environment, installing pins/NAME.txt first if it has changed."""
    pins, folder = HERE / "pins" / f"{name}.txt", _FOLDER / name
    python, installed = folder / "bin" / "python", folder / "pins.txt"
    _FOLDER.mkdir(parents=True, exist_ok=True)
    with (_FOLDER / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (python.exists() and installed.exists() and installed.read_text() == pins.read_text()):
            _uv("venv", "--clear", "--python", sys.executable, folder)
            _uv("pip", "sync", "--native-tls", "--compile-bytecode", "--python", python, pins)
            installed.write_text(pins.read_text())
    return python


def _uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True)


def loopback_only(refused_hosts_file):
    """Return environment variables under which a Python program can reach no other machine."""
    return {
        "PYTHONPATH": str(PROGRAMS / "loopback_only"),
        "REFUSED_HOSTS_FILE": str(refused_hosts_file),
        **{name: "" for name in os.environ if name.lower().endswith("_proxy")},
    }


if __name__ == "__main__":
    for path in sorted((HERE / "pins").glob("*.txt")):
        python_of(path.stem)
