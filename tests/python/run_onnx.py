"""Checks an exported folder with onnx, onnxruntime and safetensors, and prints what it compared.

Usage: run_onnx.py FOLDER
"""

import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from safetensors.numpy import load_file


def main() -> None:
    os.chdir(sys.argv[1])
    manifest, examples = (json.loads(Path(name).read_bytes()) for name in ["manifest.json", "examples.json"])
    model = onnx.load("model.onnx")
    onnx.checker.check_model(model, full_check=True)
    assert [(opset.domain, opset.version) for opset in model.opset_import] == [("", manifest["opset"])]

    constants = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    tensors = load_file("model.safetensors")
    assert {name: list(tensor.shape) for name, tensor in tensors.items()} == manifest["network"]["tensors"]
    assert all(np.array_equal(tensor, constants[name]) for name, tensor in tensors.items())

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession("model.onnx", options)
    ports = session.get_inputs() + session.get_outputs()
    described = manifest["inputs"] + manifest["outputs"]
    assert [(port.name, port.shape) for port in ports] == [
        (port["name"], port["shape"]) for port in described
    ]

    largest = 0.0
    for size in [1, 64]:
        for first in range(0, len(examples), size):
            batch = examples[first : first + size]
            inputs = {
                port["name"]: np.array([one["inputs"][port["name"]][0] for one in batch], port["type"])
                for port in manifest["inputs"]
            }
            # Alone, a position goes without its padding.
            width = len(batch[0]["moves"]) if size == 1 else None
            inputs["actions"] = inputs["actions"][:, :width]
            wdl, logits = session.run(["wdl", "logits"], inputs)
            for found, wanted in [
                (wdl, [one["outputs"]["wdl"][0] for one in batch]),
                (logits, [one["outputs"]["logits"][0][:width] for one in batch]),
            ]:
                np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-4, equal_nan=False)
                largest = max(largest, float(np.abs(found - wanted).max()))

    [snippet] = re.findall(r"```python\n(.*?)```", Path("README.md").read_text(), re.DOTALL)
    exec(snippet, {})
    setups = sum(one["inputs"]["phase"][0] for one in examples)
    print(json.dumps({"positions": len(examples), "setups": setups, "largest_error": largest}))


if __name__ == "__main__":
    main()
