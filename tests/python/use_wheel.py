"""Tests the wheel, which is installed in ./site beside a run and its export."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import unittest
from pathlib import Path

import numpy as np
import onnxruntime
from pettingzoo.test import api_test

sys.path.insert(0, "site")
import kwet  # noqa: E402

GAMES = ["sittuyin", "maya", "kyarkwet"]


def engines_move(board: kwet.Board, nodes: int) -> str:
    script = f"uci\nposition startpos moves {' '.join(board.moves())}\ngo nodes {nodes}\n"
    lines = subprocess.check_output([os.environ["KWET"], "engine", board.rules], input=script, text=True)
    return lines.split("bestmove ")[1].split()[0]


class Wheel(unittest.TestCase):
    def test_each_game_is_played_to_its_end_with_the_engines_moves(self) -> None:
        for rules in GAMES:
            board, engine = kwet.Board(rules), kwet.Engine("builtin")
            while board.outcome() is None:
                if len(board.moves()) % 19 == 0:
                    self.assertEqual(kwet.Engine().search(board, nodes=500).move, engines_move(board, 500))
                advice = engine.search(board, nodes=50, lines=2)
                self.assertAlmostEqual(sum(advice.wdl), 1)
                self.assertEqual(advice.lines[0].moves[0], advice.move)
                self.assertIn(advice.move, board.legal_moves())
                self.assertEqual(board.push(advice.san), advice.move)
            self.assertEqual(pickle.loads(pickle.dumps(board)).moves(), board.moves())

    def test_bad_input_raises_and_changes_nothing(self) -> None:
        board, engine = kwet.Board("maya"), kwet.Engine(Path("run"))
        for call, words in [
            (lambda: kwet.Board("mayo"), "did you mean maya"),
            (lambda: kwet.Board("maya", "8/8 w"), "bad FEN"),
            (lambda: board.push("e2e5"), "cannot play"),
            (lambda: kwet.Engine(b"no model"), "the model"),
            (lambda: kwet.Engine("missing.kwet"), "missing.kwet"),
            (lambda: engine.search(board, nodes=1), "cannot play"),
            (lambda: engine.search(kwet.Board(), nodes=-1), "nodes cannot be"),
            (lambda: kwet.read_shards("model"), "no shard"),
        ]:
            self.assertRaisesRegex(ValueError, words, call)
        self.assertEqual(board.fen(), kwet.Board("maya").fen())
        self.assertIn("@", engine.search(kwet.Board("sittuyin"), nodes=1).move)

    def test_other_threads_run_during_a_search_and_ctrl_c_stops_it(self) -> None:
        board, engine = kwet.Board("maya"), kwet.Engine()
        # A job in the background starts with Ctrl-C ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        self.assertRaises(KeyboardInterrupt, engine.search, board, ms=3_600_000)
        self.assertIn(engine.search(board, nodes=5).move, board.legal_moves())

    def test_arrays_are_the_inputs_of_an_exported_model(self) -> None:
        for example in json.loads(Path("model/examples.json").read_text()):
            features = kwet.Board("sittuyin", example["fen"]).features()
            self.assertEqual(features.tolist(), example["inputs"]["features"][0])
        batch = next(kwet.read_shards("run", batch_size=50))
        inputs = {name: batch[name] for name in ["features", "actions", "phase"]}
        wdl, logits = onnxruntime.InferenceSession("model/model.onnx").run(["wdl", "logits"], inputs)
        self.assertEqual([wdl.shape, logits.shape], [batch["wdl"].shape, batch["policy"].shape])
        np.testing.assert_allclose((batch["policy"] * batch["legal"]).sum(axis=1), 1, atol=1e-5)
        run = json.loads(subprocess.check_output([os.environ["KWET"], "inspect", "run", "--json"]))
        self.assertEqual(sum(len(batch["wdl"]) for batch in kwet.read_shards("run")), run["positions"])

    def test_pettingzoo_accepts_each_game(self) -> None:
        for rules in [*GAMES, "sittuyin-curtain", "sittuyin-gollon-setup", "kyarkwet-huffing"]:
            api_test(kwet.pettingzoo.env(rules), num_cycles=2000)
        env = kwet.pettingzoo.env("chess", "k7/8/1K6/8/8/8/8/7R w")
        env.reset()
        for action in [7, 64 + 63]:
            env.step(action)
        self.assertEqual(env.rewards, {"player_0": 1, "player_1": -1})


if __name__ == "__main__":
    unittest.main()
