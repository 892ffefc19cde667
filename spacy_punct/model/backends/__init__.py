"""The libraries that run a network: ONNX Runtime and torch."""
