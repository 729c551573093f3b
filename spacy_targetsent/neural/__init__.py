"""The bundled model at run time: word pieces, windows, the ONNX encoder, decoding."""
