"""The ONNX loader and the bundled models."""

import os

# Recent builds of ONNX Runtime keep a device id and a usage log on disk, unless this is set before
# they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
