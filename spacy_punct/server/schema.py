"""What requests and answers hold. The options come from the dataclasses that declare them."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from fastapi import UploadFile
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from ..errors import PunctError
from ..files.options import FileOptions
from ..formats.writers.cue_limits import CueLimits
from ..inference.defaults import AUTO
from ..inference.options import Options
from ..inference.stream import DEFAULT_LOOKAHEAD
from ..text.word import Word
from .service import Service

_MAX_TEXTS, _MAX_LOOKAHEAD = 10_000, 100


class _Request(BaseModel):
    # A length makes pydantic refuse half of a surrogate pair, which no answer could hold.
    model_config = ConfigDict(extra="forbid", str_min_length=0)


class Requests(NamedTuple):
    """The fields of each kind of request, with a server's own models and defaults."""

    texts: type[BaseModel]
    file: type[BaseModel]
    stream: type[BaseModel]

    @classmethod
    def of(cls, service: Service) -> "Requests":
        defaults, names = service.defaults, (AUTO, *service.model_names)
        model = Field(AUTO, description="auto takes the first that knows each text's language.")
        shared = {"model": (Literal[names], model)} | _declared(Options, defaults)
        texts = {
            "text": (str | None, Field(None, description="One text. Give this or texts.")),
            "texts": (list[str] | None, Field(None, max_length=_MAX_TEXTS)),
            "words": (bool, Field(True, description="Whether to list each word.")),
        }
        file = {"file": (UploadFile, ...)} | _declared(FileOptions, defaults)
        lookahead = Field(defaults.get("lookahead", DEFAULT_LOOKAHEAD), ge=0, le=_MAX_LOOKAHEAD)
        stream = {"lookahead": (int, lookahead), "paragraphs": (bool, False)}
        return cls(
            _model("TextRequest", texts | shared),
            _model("FileRequest", file | shared),
            _model("StreamConfig", shared | stream | _declared(CueLimits, defaults)),
        )


def _model(name: str, declared: Mapping[str, Any]) -> type[BaseModel]:
    return create_model(name, __base__=_Request, **declared)


def _declared(declaration: Any, defaults: Mapping[str, Any]) -> dict[str, Any]:
    """A dataclass's fields, less those that can name a path."""
    hints, declared = get_type_hints(declaration), {}
    for own in fields(declaration):
        hint = hints[own.name]
        kinds = [get_origin(kind) or kind for kind in (hint, *get_args(hint))]
        if any(isinstance(kind, type) and issubclass(kind, os.PathLike) for kind in kinds):
            continue
        if Mapping in kinds:
            hint = Annotated[hint, BeforeValidator(_from_json)]
        elif Sequence in kinds[1:] and str in kinds:
            hint = Annotated[hint, BeforeValidator(_alone)]
        default = defaults.get(own.name, own.default)
        declared[own.name] = hint, Field(default, description=own.metadata.get("help"))
    return declared


def _alone(value: object) -> object:
    """A form gives a list for an option that is a list or one word, as `marks=all` is."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _from_json(value: object) -> object:
    """A form has only strings, so there a mapping is given as JSON."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        raise ValueError('give a JSON object, such as {"cube nettis": "Kubernetes"}') from None


RestoredWord = _model(
    "RestoredWord", {name: (kind, ...) for name, kind in get_type_hints(Word).items()}
)


class RestoredSentence(BaseModel):
    text: str
    start: int = Field(description="An offset in the input, in code points.")
    end: int


class RestoredText(BaseModel):
    text: str
    language: str | None
    refusal: str | None = Field(description="Why the text is left as it is, if it is.")
    sentences: list[RestoredSentence]
    words: list[RestoredWord] = []  # type: ignore[valid-type]


class RestoredTexts(BaseModel):
    results: list[RestoredText]


class Refusal(BaseModel):
    detail: str
    field: str | None = Field(
        default=None, description="The field that is wrong, or that would help."
    )
    line: int | None = Field(default=None, description="The line of the file that is wrong.")

    @classmethod
    def of(cls, error: PunctError, field: str | None = None) -> "Refusal":
        """`field` is the one to name if the error names none."""
        # It may quote a file's stray bytes.
        detail = error.describe().encode(errors="replace").decode()
        return cls(detail=detail, field=error.option or field, line=error.line)

    @classmethod
    def of_invalid(cls, place: Sequence[int | str], problem: str) -> "Refusal":
        """From what pydantic says of a field."""
        field = place[0] if place and isinstance(place[0], str) else None
        problem = problem.replace("Extra inputs are not permitted", "there is no such field")
        return cls(detail=f"{field}: {problem}" if field else problem, field=field)
