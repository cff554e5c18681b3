"""Regenerate the Python code for proto/, or with --check fail if it is stale."""

import argparse
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = Path("crosstrace/v1")


def generate() -> dict[str, str]:
    """Return the text of each generated file by name."""
    sources = sorted(str(PACKAGE / path.name) for path in (ROOT / "proto" / PACKAGE).glob("*.proto"))
    plugins = Path(sysconfig.get_path("scripts"))
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I."]
    protoc += [f"--plugin={plugins / name}" for name in ("protoc-gen-mypy", "protoc-gen-mypy_grpc")]
    with tempfile.TemporaryDirectory() as out:
        messages = [f"--python_out={out}", f"--mypy_out=quiet:{out}", *sources]
        services = [f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet:{out}", f"{PACKAGE}/service.proto"]
        for arguments in (messages, services):
            subprocess.run(protoc + arguments, cwd=ROOT / "proto", check=True)
        return {path.name: path.read_text() for path in (Path(out) / PACKAGE).iterdir()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    target = ROOT / "services" / PACKAGE
    fresh = generate()
    present = {path.name: path.read_text() for path in target.glob("*_pb2*")}
    stale = sorted(name for name in fresh | present if fresh.get(name) != present.get(name))
    if check and stale:
        sys.exit(f"generated code is stale, run `make generate`: {', '.join(stale)}")
    for name in stale:
        if name in fresh:
            (target / name).write_text(fresh[name])
        else:
            (target / name).unlink()


if __name__ == "__main__":
    main()
