#!/usr/bin/env python3
"""Measures kwet's residual networks on an NVIDIA card, in turns with the same networks in PyTorch.

It needs PyTorch and a kwet built with `--features cuda`, and no network. It should take three minutes.
"""

import argparse
import json
import subprocess

import torch
import torch_peer

SIZES = [(6, 64), (10, 128)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kwet", default="target/release/kwet")
    parser.add_argument("--seconds", type=float, default=24, help="for each bench of kwet's")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="passed on to kwet")
    options = parser.parse_args()

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print("| Network | A second | Batch | kwet | PyTorch | Ratio |\n|---|---|---:|---:|---:|---:|")
    for blocks, width in SIZES * options.rounds:
        command = [
            options.kwet,
            "bench",
            "sittuyin",
            "--device=cuda",
            f"--seconds={options.seconds}",
            "--json",
        ]
        command += [
            f"--set={key}" for key in [f"network.blocks={blocks}", f"network.width={width}", *options.set]
        ]
        bench = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        for name, rate, size, peer in [
            ("Evaluations", "evaluations_per_second", "selfplay_batch", torch_peer.evaluations_per_second),
            ("Training samples", "train_samples_per_second", "train_batch", torch_peer.samples_per_second),
        ]:
            ours, theirs = bench[rate], peer(blocks, width, bench[size], options.seconds / 12)
            figures = f"{bench[size]:,} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.2f}"
            print(f"| {blocks}×{width} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
