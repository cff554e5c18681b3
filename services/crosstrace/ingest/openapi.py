"""The OpenAPI document of a process that runs ingest."""

from importlib.metadata import version
from importlib.resources import files
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from ruamel.yaml import YAML


def openapi_document(app: FastAPI) -> dict[str, Any]:
    """Describe ingest's routes, and those that other services have put on the application."""
    own = YAML(typ="safe").load(files("crosstrace.ingest").joinpath("openapi.yaml").read_text("utf-8"))
    document = get_openapi(title="crosstrace", version=version("crosstrace"), routes=app.routes)
    document["paths"] = own["paths"] | document["paths"]
    for section, entries in own["components"].items():
        document.setdefault("components", {}).setdefault(section, {}).update(entries)
    return document
