"""Connect to a Ray cluster, or start a local one that talks to nothing outside this machine."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import ConfigError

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
        with tempfile.TemporaryDirectory() as scratch:
            try:
                if address:
                    ray.init(address, logging_level="ERROR")
                else:
                    _start_local(Path(scratch), n_cpus)
            except (ConnectionError, ValueError) as error:
                reason = str(error).splitlines()[0]
                raise ConfigError(f"cannot reach Ray at {address}: {reason}") from error
            try:
                yield ray.cluster_resources()
            finally:
                ray.shutdown()


def _start_local(scratch: Path, n_cpus: int | None) -> None:
    import ray

    # Even with usage reporting off, Ray asks the cloud providers' metadata addresses where it is
    # running, unless its home folder holds a cluster config. Workers get the real home back.
    (scratch / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    homes = ("HOME", "USERPROFILE")
    real_home = dict.fromkeys(homes, str(Path.home()))
    with _environment(dict.fromkeys(homes, str(scratch))):
        ray.init(
            "local",
            num_cpus=n_cpus,
            include_dashboard=False,
            logging_level="ERROR",
            runtime_env={"env_vars": real_home},
        )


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
