"""Any of kwet's games as a PettingZoo environment in which the agents take turns.

An action is one step of a move, such as taking up a piece or putting it down, so an agent acts several
times running. It is numbered `64 * plane + square`, where a1 is square 0 and the planes are in
`Environment.planes`.
"""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from ._kwet import Board

Observation = dict[str, NDArray[np.int8]]
REWARDS = {"1-0": (1, -1), "0-1": (-1, 1), "1/2-1/2": (0, 0)}


def square_number(name: str) -> int:
    return 8 * (int(name[1]) - 1) + ord(name[0]) - ord("a")


class Environment(AECEnv):  # type: ignore[misc]
    """An observation is indexed by rank, file and channel.

    The channels are each side's pieces of each kind, then their numbers in hand, then whether the agent is
    the second player, and then the steps of its move so far, by plane.
    """

    metadata = {"name": "kwet_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self, rules: str = "sittuyin", fen: str | None = None, render_mode: str | None = None
    ) -> None:
        super().__init__()
        self.render_mode = render_mode
        self.start = Board(rules, fen)
        if self.start.outcome():
            raise ValueError("the game is over in that position")
        kinds = self.start.kinds
        self.letters = kinds + kinds.lower()
        self.planes = ["from", "to", "place", "lift", "huff"]
        self.planes += [f"{step} {kind}" for step in ("hand", "become") for kind in kinds]
        self.possible_agents = ["player_0", "player_1"]
        self.channels = 2 * len(self.letters) + 1 + len(self.planes)
        actions = 64 * len(self.planes)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 16, (8, 8, self.channels), np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def number(self, step: dict[str, str]) -> int:
        """The action for a step of `Board.ways`."""
        plane = f"{step['kind']} {step['piece'].upper()}" if "piece" in step else step["kind"]
        return 64 * self.planes.index(plane) + square_number(step.get("square", "a1"))

    def begin_move(self) -> None:
        self.agent_selection = self.possible_agents[self.board.turn()]
        self.taken: list[int] = []
        ways = [] if self.board.outcome() else self.board.seen_by(self.board.turn()).ways()
        self.ways = [([self.number(step) for step in way["steps"]], way["move"]) for way in ways]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The games have no chance in them, so the seed changes nothing."""
        self.board = self.start.copy()
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.begin_move()

    def observe(self, agent: str) -> Observation:
        side, letters = self.possible_agents.index(agent), self.letters
        seen = self.board.seen_by(side)
        channels = np.zeros((64, self.channels), np.int8)
        for square, letter in seen.pieces().items():
            channels[square_number(square), letters.index(letter)] = 1
        channels[:, len(letters) : 2 * len(letters) + 1] = [*map(seen.hands().count, letters), side]
        mask = np.zeros(64 * len(self.planes), np.int8)
        if side == self.board.turn():
            for action in self.taken:
                channels[action % 64, 2 * len(letters) + 1 + action // 64] += 1
            mask[[steps[len(self.taken)] for steps, _ in self.ways]] = 1
        return {"observation": channels.reshape(8, 8, -1), "action_mask": mask}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        ways = [way for way in self.ways if way[0][len(self.taken)] == action]
        if action is None or not ways:
            raise ValueError(f"action {action} is not legal here; see action_mask")
        self.ways, self.taken = ways, [*self.taken, int(action)]
        steps, move = ways[0]
        if steps == self.taken:
            self.board.push(move)
            self.begin_move()
            if outcome := self.board.outcome():
                self.rewards = dict(zip(self.agents, REWARDS[outcome], strict=True))
                self.terminations = dict.fromkeys(self.agents, True)
                self._accumulate_rewards()
            if self.render_mode == "human":
                self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.board)
        return str(self.board) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to free."""


def env(rules: str = "sittuyin", fen: str | None = None, render_mode: str | None = None) -> Any:
    """A new environment. Call its `reset` first."""
    return wrappers.OrderEnforcingWrapper(Environment(rules, fen, render_mode))
