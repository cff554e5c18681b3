"""A real llama-server on loopback. The program and its model are fetched once, and kept under .cache/.

python -m scripts.local.llama [--size 1.7B] [--port 8081] [--threads N]
"""

import argparse
import fcntl
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from scripts.local import conda
from scripts.local.programs import HOST, ROOT, HttpProgram, free_port
from scripts.local.weights import write_gguf

SIZES = ("135M", "360M", "1.7B")
_CACHE = ROOT / ".cache"
_PACKAGE = "llama.cpp=*=cpu*"


def missing_program() -> str | None:
    """Name what the server needs and this machine lacks."""
    return None if conda.obtainable(_PACKAGE) else "micromamba"


def _command(size: str, port: int, threads: int) -> list[str]:
    model = _CACHE / f"SmolLM2-{size}-Instruct-q8_0.gguf"
    server = conda.install(_PACKAGE) / "llama-server"
    with (_CACHE / "llama.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not model.exists():
            write_gguf(f"HuggingFaceTB/SmolLM2-{size}-Instruct", model.with_suffix(".partial"))
            model.with_suffix(".partial").rename(model)
    options = {"model": model, "host": HOST, "port": port, "threads": threads}
    options |= {"ctx-size": 4096, "parallel": 1, "cache-ram": 0}
    return [str(server), *(part for name, value in options.items() for part in (f"--{name}", str(value)))]


class LlamaServer(HttpProgram):
    def is_ready(self) -> bool:
        with suppress(httpx.TransportError):
            return self.http.get("/health", timeout=2).is_success
        return False


@contextmanager
def llama_server(size: str, log: Path, options: Sequence[str] = (), threads: int = 1) -> Iterator[str]:
    """Yield the base URL of a server that speaks both the OpenAI and the Anthropic API."""
    port = free_port()
    server = LlamaServer([*_command(size, port, threads), *options], log, port)
    server.start()
    try:
        server.wait_ready()
        yield f"{server.url}/v1"
    finally:
        server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve a SmolLM2 model on loopback, until Ctrl-C.")
    parser.add_argument("--size", choices=SIZES, default="1.7B")
    parser.add_argument("--port", type=int, default=8081)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    args = parser.parse_args()
    if program := missing_program():
        parser.error(f"`{program}` is not installed")
    command = _command(args.size, args.port, args.threads)
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
