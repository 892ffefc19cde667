"""The `spacy-punct` command. Commands import what they need when they run, to start quickly."""

import os
import sys
import warnings
from typing import Any

import typer

from ..errors import LanguageWarning, PunctError
from . import (
    assemble,
    augment,
    average,
    classify,
    convert,
    distill,
    evaluate,
    export,
    formats,
    init,
    prepare,
    ray,
    report,
    restore,
    rewrite,
    train,
)

app = typer.Typer(
    help="Restore punctuation, sentences and case, and train text classifiers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    restore.restore,
    formats.formats,
    ray.ray,
    init.init,
    prepare.prepare,
    evaluate.evaluate,
    distill.distill,
    average.average,
    export.export,
    augment.augment,
    convert.convert,
    rewrite.rewrite,
    report.report,
    classify.classify,
    assemble.assemble,
):
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    train.train
)


def main() -> None:
    _show_language_warnings_plainly()
    try:
        app(prog_name="spacy-punct")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would try to flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except PunctError as error:
        sys.exit(f"spacy-punct: {error}")
    except OSError as error:
        sys.exit(f"spacy-punct: {error.filename or 'error'}: {error.strerror or error}")


def _show_language_warnings_plainly() -> None:
    usual = warnings.formatwarning

    def plain(message: Warning | str, category: type[Warning], *place: Any) -> str:
        is_ours = issubclass(category, LanguageWarning)
        return f"spacy-punct: {message}\n" if is_ours else usual(message, category, *place)

    warnings.formatwarning = plain  # type: ignore[assignment]
