"""Finds an ONNX model, by name, path or hf:// address, and runs it."""

from pathlib import Path

import numpy as np
import onnxruntime

from reid_ros.errors import InputError
from reid_ros.settings import RuntimeSettings

MODELS = Path(__file__).parent


def locate(address: str) -> Path:
    if not address.startswith("hf://"):
        path = Path(address).expanduser()
        if not path.is_file():
            raise InputError(f"no such model file: {address}")
        return path
    parts = address.removeprefix("hf://").split("/", 2)
    if len(parts) < 3:
        raise InputError(f"'{address}' should read hf://owner/repo/file")
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download("/".join(parts[:2]), parts[2]))
    except Exception as error:  # the hub client raises its own errors and its HTTP library's
        raise InputError(f"cannot download {address}: {error}") from error


class Model:
    def __init__(self, address: str, runtime: RuntimeSettings, **sizes: int) -> None:
        """With its named `sizes` fixed, a model runs quicker, and on no others."""
        self.path, self.runtime = locate(address), runtime
        available = onnxruntime.get_available_providers()
        if runtime.provider not in available:
            raise InputError(
                f"runtime.provider '{runtime.provider}' is not installed; there are: {', '.join(available)}"
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = runtime.threads, 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        for name, size in sizes.items():
            options.add_free_dimension_override_by_name(name, size)
        try:
            self.session = onnxruntime.InferenceSession(str(self.path), options, providers=[runtime.provider])
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise InputError(f"{address} is not an ONNX model that can be run: {error}") from error
        self.inputs = self.session.get_inputs()
        self.input_names = [item.name for item in self.inputs]
        self._types = [np.float16 if item.type == "tensor(float16)" else np.float32 for item in self.inputs]

    def image_size(self, width: int, height: int) -> tuple[int, int]:
        """The width and height of the one image that the model takes; the given ones where it leaves them open."""
        shape = self.inputs[0].shape
        if len(self.inputs) != 1 or len(shape) != 4 or shape[1] != 3:
            raise InputError(f"{self.path} should take one N×3×H×W image, and takes {[i.shape for i in self.inputs]}")
        return shape[3] if isinstance(shape[3], int) else width, shape[2] if isinstance(shape[2], int) else height

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        feed = {n: np.ascontiguousarray(x, t) for n, x, t in zip(self.input_names, inputs, self._types, strict=True)}
        try:
            return self.session.run(None, feed)
        except Exception as error:
            raise InputError(f"{self.path} failed to run: {error}") from error
