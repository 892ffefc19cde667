"""The int8 graph of a pruned model, or of an adapter merged with its base model.

It is built once into the user's cache.
"""

import json
import os
import sys
import zlib
from pathlib import Path

from filelock import FileLock

from ...errors import ModelError
from ...util.atomic import write_bytes
from ..folder import WEIGHTS, ModelFolder, sha256
from ..tokenizers import load_tokenizer

# Part of each file's name. Raise it when the graph is built differently.
_RECIPE = 2


def cache_folder() -> Path:
    if chosen := os.environ.get("SPACY_PUNCT_CACHE"):
        return Path(chosen)
    root = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(root or Path.home() / ".cache", "spacy-punct")


def merged_graph(folder: ModelFolder) -> bytes:
    """The graph with its weights. A cached copy that is damaged is built again."""
    identity = json.dumps([_RECIPE, folder.settings.encoder.to_dict()], sort_keys=True).encode()
    path = cache_folder() / f"{sha256(identity + folder.files[WEIGHTS])[:24]}.merged"
    if graph := _read(path):
        return graph
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not (graph := _read(path)):
                graph = _build(folder)
                write_bytes(path, _checksum(graph) + graph)
    except OSError as error:
        raise ModelError(
            f"cannot write the merged model to {path.parent} ({error.strerror}): "
            "set SPACY_PUNCT_CACHE to a folder that you can write to"
        ) from error
    return graph


def _read(path: Path) -> bytes | None:
    try:
        with path.open("rb", buffering=0) as file:
            checksum, graph = file.read(4), file.readall()
    except OSError:
        return None
    return graph if checksum == _checksum(graph) else None


def _checksum(graph: bytes) -> bytes:
    return zlib.crc32(graph).to_bytes(4, "little")


def _build(folder: ModelFolder) -> bytes:
    from ..networks import load_merged_network
    from .int8_transformer import trace_int8_graph

    n_pieces = load_tokenizer(folder.files).n_pieces
    return trace_int8_graph(load_merged_network(folder), n_pieces, folder.settings.window)
