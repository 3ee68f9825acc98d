"""Holds code that was written from manifest.json to the inputs and first choices in examples.json.

Usage: follow_manifest.py FOLDER. The folder is for Maya or sittuyin-modern.
"""

import json
import sys
from pathlib import Path
from typing import Any

import follow_maya
import sittuyin
from exported import Code, Model


def check(example: dict[str, Any], features: list[int], codes: dict[str, Code]) -> None:
    [counts], [actions] = example["inputs"]["features"], example["inputs"]["actions"]
    active = [index for index, count in enumerate(counts) if count for _ in range(count)]
    assert sorted(features) == active, (example["fen"], example["begun"], set(features) ^ set(active))
    wanted = dict(zip(example["moves"], map(tuple, actions), strict=False))
    assert codes == wanted, (example["fen"], example["begun"], codes.items() ^ wanted.items())


def main() -> None:
    folder = Path(sys.argv[1])
    examples = json.loads((folder / "examples.json").read_bytes())
    is_maya = json.loads((folder / "manifest.json").read_bytes())["game"] == "maya"
    model = Model(folder, follow_maya.LAYOUT, *sittuyin.LAYOUTS)
    for example in examples:
        fen = example["fen"]
        if is_maya:
            check(example, *follow_maya.inputs(model, fen, example["begun"], example["moves"]))
            continue
        position = sittuyin.Position(fen)
        codes = {move: sittuyin.code(model, position, move) for move in sittuyin.legal_moves(fen)}
        check(example, sittuyin.features(model, position), codes)
        chances, [logits] = sittuyin.policy(model, fen), example["outputs"]["logits"]
        assert max(chances, key=lambda move: chances[move]) == example["moves"][logits.index(max(logits))], (
            fen
        )
    mid_turn = sum(bool(one["begun"]) for one in examples)
    hunt = model.feature.blocks.get("quarry", {"offset": model.feature.size})["offset"]
    hunts = sum(any(one["inputs"]["features"][0][hunt:]) for one in examples)
    print(json.dumps({"followed": len(examples), "mid_turn": mid_turn, "hunts": hunts}))


if __name__ == "__main__":
    main()
