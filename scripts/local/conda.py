"""Programs from conda-forge, installed once under .cache/."""

import fcntl
import hashlib
import shutil
import subprocess
from pathlib import Path

from scripts.local.programs import ROOT


def _prefix(packages: tuple[str, ...]) -> Path:
    return ROOT / ".cache" / f"conda-{hashlib.sha256(' '.join(packages).encode()).hexdigest()[:12]}"


def obtainable(*packages: str) -> bool:
    return (_prefix(packages) / "complete").exists() or bool(shutil.which("micromamba"))


def install(*packages: str) -> Path:
    """Return the folder that holds the packages' programs."""
    prefix = _prefix(packages)
    prefix.parent.mkdir(exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "complete").exists():
            create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
            subprocess.run(
                [*create, "--override-channels", "--channel", "conda-forge", *packages], check=True
            )
            (prefix / "complete").touch()
    return prefix / "bin"
