"""`spacy-punct init`"""

import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument

from ..errors import ConfigError

_PACKAGE = Path(__file__).parent.parent
# A wheel holds copies of these. In a checkout they are at the top level.
_TEMPLATE = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parent


def init(folder: Annotated[Path, Argument(help="Where to start the project.")]) -> None:
    """Write project.yml, the training configs and the samples into a folder."""
    files = [_TEMPLATE / "project.yml"]
    for name in ("configs", "samples"):
        files += sorted(file for file in (_TEMPLATE / name).rglob("*") if file.is_file())
    copies = {folder / file.relative_to(_TEMPLATE): file for file in files}
    for copy, file in copies.items():
        if copy.exists() and (copy.is_dir() or copy.read_bytes() != file.read_bytes()):
            raise ConfigError(f"{copy} exists and differs, so nothing was written")
    for copy, file in copies.items():
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    print(f"Wrote {len(copies)} files. Next: spacy project run demo {folder}")
