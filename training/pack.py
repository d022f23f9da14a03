"""Gives the detector 8-bit layers: python -m training.pack PHOTOS SCENES IN.onnx OUT.onnx"""

import argparse
import re
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnxruntime import quantization

from reid_ros.models.loader import planes
from training.detector_data import DetectorData
from training.front import quicken

# Only the backbone: the later layers cost little, and need finer steps than 8 bits have.
LAYERS = re.compile(r"/\w+/stages.*(Conv|Relu|Add)$")


class Samples(quantization.CalibrationDataReader):
    """Training inputs, from which each layer's range is measured."""

    def __init__(self, photos: Path, scenes: Path) -> None:
        colors, depths, _ = DetectorData(photos, scenes, np.random.default_rng(0)).batch(48)
        self._feeds = (
            {"color": planes(color), "depth": depth[None, None]}
            for color, depth in zip(colors, depths, strict=True)
        )

    def get_next(self) -> dict[str, np.ndarray]:
        return next(self._feeds, {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("photos", "rendered", "source", "target"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    with tempfile.NamedTemporaryFile(suffix=".onnx") as folded:
        quantization.quant_pre_process(args.source, folded.name, skip_symbolic_shape=True)
        graph = onnx.load(folded.name).graph
        # 7-bit weights cannot overflow on processors without VNNI, so that every machine gets the
        # same result.
        quantization.quantize_static(
            folded.name,
            args.target,
            Samples(args.photos, args.rendered),
            per_channel=True,
            calibrate_method=quantization.CalibrationMethod.Percentile,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_quantize=[node.name for node in graph.node if LAYERS.match(node.name)],
        )
    # The quantiser declares every set of operators that it knows, which older runtimes refuse.
    model = onnx.load(args.target)
    quicken(model.graph)
    del model.opset_import[:]
    model.opset_import.append(onnx.helper.make_opsetid("", 13))
    onnx.save(model, args.target)


if __name__ == "__main__":
    main()
