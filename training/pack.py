"""Halves a model's size by storing its weights as float16: python -m training.pack IN.onnx OUT.onnx

They are cast back as the model loads, so it runs in float32 as before.
"""

import sys

import numpy as np
import onnx
from onnx import helper, numpy_helper


def main() -> None:
    source, target = sys.argv[1:]
    model = onnx.load(source)
    for weight in model.graph.initializer:
        values, name = numpy_helper.to_array(weight), weight.name
        if values.dtype == np.float32 and values.ndim > 1 and values.size > 1000:
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, target)


if __name__ == "__main__":
    main()
