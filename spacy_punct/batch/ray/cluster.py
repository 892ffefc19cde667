"""Connect to a Ray cluster, or start a local one that listens only on loopback."""

import logging
import os
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from ...errors import ConfigError

NO_RAY = "this needs the 'ray' extra: in the project's folder, run pip install '.[ray]'"
# Ray reads these when it is imported. The second makes it listen on loopback only.
_LOCAL_SETTINGS = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@contextmanager
def ray_session(
    address: str | None = None, *, n_cpus: int | None = None
) -> Iterator[dict[str, float]]:
    """Yield the cluster's resources. Without an address, enter it before Ray is imported."""
    with _environment({} if address else _LOCAL_SETTINGS):
        try:
            import ray
            import ray.data
        except ImportError as error:
            raise ConfigError(NO_RAY) from error
        if ray.is_initialized():
            yield ray.cluster_resources()
            return
        with nullcontext() if address else _scratch_home():
            local: dict[str, Any] = {"num_cpus": n_cpus, "include_dashboard": False}
            try:
                ray.init(
                    address or "local", logging_level=logging.ERROR, **{} if address else local
                )
            except (ConnectionError, ValueError) as error:
                reason = str(error).splitlines()[0]
                raise ConfigError(f"cannot reach Ray at {address or 'local'}: {reason}") from error
            try:
                yield ray.cluster_resources()
            finally:
                ray.shutdown()


@contextmanager
def _scratch_home() -> Iterator[None]:
    """Even with usage reporting off, Ray asks the cloud providers' metadata addresses where it is
    running, unless its home folder holds a cluster config. So it gets a home that has one."""
    kept = {
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),
        "PYTHONUSERBASE": site.getuserbase(),
    }
    with tempfile.TemporaryDirectory() as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        with _environment(kept | {"HOME": home, "USERPROFILE": home}):
            yield


@contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            os.environ.pop(name, None)
        os.environ.update(before)
