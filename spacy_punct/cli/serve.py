"""`spacy-punct serve`"""

import os
import sys
from typing import Annotated, Any

from typer import Option

from ..errors import ConfigError
from ..formats.writers.cue_limits import CueLimits
from ..inference.defaults import AUTO
from . import common

KEY_VARIABLE = "SPACY_PUNCT_API_KEY"


@common.with_restorer_options
def serve(
    models: Annotated[
        list[str] | None,
        Option(
            "--model",
            "-m",
            metavar="NAME_OR_PATH",
            help="A model to load. Repeat it: a text gets the first that knows its language.",
        ),
    ] = None,
    host: Annotated[
        str, Option(help=f"The address to listen on. Any but loopback needs {KEY_VARIABLE}.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port. 0 takes a free one.")] = 8000,
    no_key: Annotated[
        bool, Option("--no-key", help="Answer anyone who can reach the address.")
    ] = False,
    max_streams: Annotated[int, Option(min=0, help="The most open streams.")] = 100,
    max_requests: Annotated[int, Option(min=0, help="The most requests not yet answered.")] = 32,
    max_file_mb: Annotated[float, Option(min=0, max=200, help="The largest file.")] = 20,
    lookahead: Annotated[int, Option(min=0, max=100, help="The words a stream waits for.")] = 8,
    lines: common.Lines = False,
    sentences: common.Sentences = False,
    format: common.From = None,
    to: common.To = None,
    field: common.Field = None,
    time_unit: common.TimeUnit = None,
    encoding: common.Encoding = None,
    line_length: common.LineLength = CueLimits.line_chars,
    cue_seconds: common.CueSeconds = CueLimits.cue_seconds,
    max_cps: common.MaxCps = CueLimits.max_cps,
    pauses: common.Pauses = True,
    device: common.Device = "auto",
    *,
    control: dict[str, Any],
) -> None:
    """Restore texts, files and live speech over HTTP. The options are each request's defaults."""
    from ..files.options import FileOptions
    from ..server.access import is_loopback
    from ..server.api import make_api
    from ..server.limits import Limits
    from ..server.running import listen, run_api
    from ..server.service import Service

    key, is_local = os.environ.get(KEY_VARIABLE, "").strip() or None, is_loopback(host)
    if key and no_key:
        raise ConfigError(f"{KEY_VARIABLE} is set, and --no-key says to ask for none: drop one")
    if not (key or no_key or is_local):
        raise ConfigError(
            f"other machines can reach {host}: put a key in {KEY_VARIABLE}, or give --no-key"
        )
    files = FileOptions(format, to, field, encoding, lines, sentences, pauses, time_unit=time_unit)
    cues = CueLimits(line_length, cue_seconds, max_cps)
    defaults = control | vars(files) | vars(cues) | {"lookahead": lookahead}
    limits = Limits(
        file_bytes=round(max_file_mb * 1e6), n_requests=max_requests, n_streams=max_streams
    )
    # To load a model may be to download it, so all else is checked first.
    with listen(host, port) as listener:
        service = Service(models or [AUTO], defaults, device)
        app = make_api(service, limits, key=key, is_local=is_local)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        print(f"Serving {', '.join(service.model_names)} at {address}", file=sys.stderr, flush=True)
        run_api(app, limits, listener)
