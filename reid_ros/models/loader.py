"""Finds an ONNX model, by name, path or hf:// address, and runs it."""

import re
from pathlib import Path
from urllib.parse import unquote

import cv2
import numpy as np
import onnxruntime

from reid_ros.errors import InputError
from reid_ros.settings import RuntimeSettings

MODELS = Path(__file__).parent
HUB_ADDRESS = re.compile(
    r"hf://(?P<repo>[^/]+/[^/@]+)(@(?P<revision>refs/pr/\d+|[^/]+))?/(?P<file>.+)"
)


def locate(address: str) -> Path:
    """The file at a path, or a download of hf://owner/repo/file or hf://owner/repo@revision/file."""
    if not address.startswith("hf://"):
        path = Path(address).expanduser()
        if not path.is_file():
            raise InputError(f"no such model file: {address}")
        return path
    parts = HUB_ADDRESS.fullmatch(address)
    if not parts:
        raise InputError(
            f"'{address}' should read hf://owner/repo/file or hf://owner/repo@revision/file"
        )
    from huggingface_hub import hf_hub_download

    revision = parts["revision"] and unquote(parts["revision"])
    try:
        return Path(hf_hub_download(parts["repo"], parts["file"], revision=revision))
    except Exception as error:  # the hub client raises its own errors and its HTTP library's
        raise InputError(f"cannot download {address}: {error}") from error


def planes(image: np.ndarray) -> np.ndarray:
    """An H×W×3 image as a batch of one: 1×3×H×W, in floating point."""
    return np.array([cv2.split(image)], np.float32)


class Model:
    """An ONNX file, ready to run."""

    def __init__(self, address: str, runtime: RuntimeSettings) -> None:
        self.path = locate(address)
        available = onnxruntime.get_available_providers()
        if runtime.provider not in available:
            raise InputError(
                f"runtime.provider '{runtime.provider}' is not installed; there are: "
                f"{', '.join(available)}"
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = runtime.threads
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # a block for each size of closer look adds up
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_free_dimension_override_by_name("people", 1)  # the bundled embedder's batch
        try:
            self.session = onnxruntime.InferenceSession(
                str(self.path), options, providers=[runtime.provider]
            )
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise InputError(f"{address} is not an ONNX model that can be run: {error}") from error
        self.inputs = self.session.get_inputs()
        self.input_names = [item.name for item in self.inputs]
        self._types = [
            np.float16 if item.type == "tensor(float16)" else np.float32 for item in self.inputs
        ]

    def image_size(self, width: int, height: int) -> tuple[int, int]:
        """The width and height of the model's one input; the given ones where they are open."""
        shape = self.inputs[0].shape
        if len(self.inputs) != 1 or len(shape) != 4 or shape[1] != 3:
            raise InputError(
                f"{self.path} should take one N×3×H×W image, "
                f"and takes {[i.shape for i in self.inputs]}"
            )
        rows, columns = shape[2:]
        return (
            columns if isinstance(columns, int) else width,
            rows if isinstance(rows, int) else height,
        )

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        feed = {
            n: np.ascontiguousarray(x, t)
            for n, x, t in zip(self.input_names, inputs, self._types, strict=True)
        }
        try:
            return self.session.run(None, feed)
        except Exception as error:
            raise InputError(f"{self.path} failed to run: {error}") from error
