"""Makes a trained model small: python -m training.pack IN.onnx OUT.onnx [--int8 PHOTOS SCENES]

Without --int8, weights are stored as float16 and cast back as the model loads. With it, the detector's layers run in
8 bits, which saves a quarter of its time.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime import quantization


def halve(source: Path, target: Path) -> None:
    model = onnx.load(source)
    for weight in model.graph.initializer:
        values, name = numpy_helper.to_array(weight), weight.name
        if values.dtype == np.float32 and values.ndim > 1 and values.size > 1000:
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, target)


class Samples(quantization.CalibrationDataReader):
    def __init__(self, photos: Path, scenes: Path) -> None:
        from training.detector_data import DetectorData

        colors, depths, _ = DetectorData(photos, scenes, np.random.default_rng(0)).batch(96)
        self._samples = zip(
            colors.transpose(0, 3, 1, 2)[:, None].astype(np.float32), depths[:, None, None], strict=True
        )

    def get_next(self) -> dict[str, np.ndarray]:
        return dict(zip(("color", "depth"), next(self._samples, ()), strict=False))


def quantise(source: Path, target: Path, samples: Samples) -> None:
    with tempfile.NamedTemporaryFile(suffix=".onnx") as folded:
        quantization.quant_pre_process(source, folded.name, skip_symbolic_shape=True)
        nodes = [n.name for n in onnx.load(folded.name).graph.node if n.op_type in ("Conv", "Relu", "Add", "Resize")]
        # The last layers give boxes, which need finer steps than 8 bits have.
        nodes = [
            n for n in nodes if n.startswith("/detector/") and not n.endswith(("heads.0.1/Conv", "heads.1.1/Conv"))
        ]
        # 7-bit weights cannot overflow on processors without VNNI, so that every machine gets the same result.
        quantization.quantize_static(
            folded.name,
            target,
            samples,
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            nodes_to_quantize=nodes,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--int8", type=Path, nargs=2, metavar=("PHOTOS", "SCENES"))
    args = parser.parse_args()
    if args.int8:
        quantise(args.source, args.target, Samples(*args.int8))
    else:
        halve(args.source, args.target)


if __name__ == "__main__":
    main()
