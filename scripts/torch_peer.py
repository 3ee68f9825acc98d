"""kwet's residual network in PyTorch, as the baseline of gpu_speed.py.

It runs in eager mode, with half precision, channels last, cuDNN's tuner and fused AdamW. Its inputs are
already on the GPU and its outputs stay there, so it does less than kwet does.
"""

import time
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

# Sittuyin's sizes, rounded up as kwet rounds them, and a typical longest list of actions.
PLANES, GLOBALS, ROWS, KINDS, ACTIONS = 32, 2816, 32, 669, 64


class Residual(nn.Module):
    def __init__(self, blocks: int, width: int) -> None:
        super().__init__()
        self.planes = nn.Conv2d(PLANES, width, 1, bias=False)
        self.globals = nn.Linear(GLOBALS, width, bias=False)
        self.squares = nn.Parameter(torch.zeros(1, width, 8, 8))
        self.filters = nn.ModuleList(nn.Conv2d(width, width, 3, padding=1) for _ in range(2 * blocks))
        self.pools = nn.ModuleList(nn.Linear(width, width, bias=False) for _ in range((blocks + 1) // 3))
        self.value = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 3))
        self.rows = nn.Conv2d(width, ROWS, 1, bias=False)
        self.kinds = nn.Parameter(torch.zeros(KINDS))

    def forward(self, planes: Tensor, globals_: Tensor, ends: Tensor, kinds: Tensor) -> tuple[Tensor, Tensor]:
        x = self.planes(planes)
        x = (x + self.globals(globals_)[:, :, None, None] + self.squares.to(x.dtype)).relu_()
        for block in range(len(self.filters) // 2):
            inner = self.filters[2 * block](x)
            if block % 3 == 1:
                inner += self.pools[block // 3](x.mean((2, 3)))[:, :, None, None]
            x = self.filters[2 * block + 1](inner.relu_()).add_(x).relu_()
        scores = self.rows(x).permute(0, 2, 3, 1).flatten(1).gather(1, ends)
        logits = scores[:, :ACTIONS] + scores[:, ACTIONS:] + self.kinds.expand(len(x), -1).gather(1, kinds)
        return self.value(x.mean((2, 3))), logits


def inputs(batch: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    planes = (torch.rand(batch, PLANES, 8, 8, device="cuda") < 0.02).half()
    return (
        planes.contiguous(memory_format=torch.channels_last),
        (torch.rand(batch, GLOBALS, device="cuda") < 0.05).half(),
        torch.randint(64 * ROWS, (batch, 2 * ACTIONS), device="cuda"),
        torch.randint(KINDS, (batch, ACTIONS), device="cuda"),
    )


def network(blocks: int, width: int) -> nn.Module:
    torch.backends.cudnn.benchmark = True
    return Residual(blocks, width).to(device="cuda", memory_format=torch.channels_last)


def calls_per_second(call: Callable[[], object], seconds: float) -> float:
    for _ in range(10):
        call()
    torch.cuda.synchronize()
    started, calls = time.perf_counter(), 0
    while time.perf_counter() - started < seconds:
        call()
        calls += 1
    torch.cuda.synchronize()
    return calls / (time.perf_counter() - started)


def evaluations_per_second(blocks: int, width: int, batch: int, seconds: float) -> float:
    model, data = network(blocks, width).half(), inputs(batch)
    with torch.inference_mode():
        return batch * calls_per_second(lambda: model(*data), seconds)


def samples_per_second(blocks: int, width: int, batch: int, seconds: float) -> float:
    model, data = network(blocks, width), inputs(batch)
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-4, fused=True)
    values, policies = (torch.rand(batch, size, device="cuda").softmax(1) for size in (3, ACTIONS))

    def step() -> None:
        with torch.autocast("cuda", torch.float16):
            wdl, logits = model(*data)
            loss = functional.cross_entropy(wdl, values) + functional.cross_entropy(logits, policies)
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()

    return batch * calls_per_second(step, seconds)
