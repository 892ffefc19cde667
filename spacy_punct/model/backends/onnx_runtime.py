"""Import ONNX Runtime with its telemetry off, unless the user has set `ORT_DISABLE_TELEMETRY`."""

import os

# The library reads this once, when it is first imported.
_is_off = os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1") == "1"

import onnxruntime  # noqa: E402

if _is_off:
    # This covers a copy that was imported earlier, and builds that do not read the variable.
    onnxruntime.disable_telemetry_events()

__all__ = ["onnxruntime"]
