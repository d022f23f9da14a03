"""The ONNX loader and the bundled models."""
