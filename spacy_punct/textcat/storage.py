"""The versioned message in which a classifier's shim is saved."""

from typing import Any

import srsly

from ..errors import ModelError


def dump_message(version: int, fields: dict[str, Any]) -> bytes:
    data: bytes = srsly.msgpack_dumps({"format": version} | fields)
    return data


def load_message(data: bytes, version: int) -> dict[str, Any]:
    message: dict[str, Any] = srsly.msgpack_loads(data)
    if message["format"] > version:
        raise ModelError("this classifier was saved by a later version: upgrade spacy-punct")
    return message
