"""Drives `kwet engine chess` with python-chess, which checks every line that it is sent."""

import logging
import os

import chess
import chess.engine
from chess.engine import Limit, Mate, SimpleEngine


class Complaints(logging.Handler):
    """python-chess only logs what it cannot parse, such as an illegal variation."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if "stderr >>" not in record.getMessage():
            self.messages.append(record.getMessage())


def plays_a_whole_game(engine: SimpleEngine) -> None:
    board = chess.Board()
    while not board.is_game_over(claim_draw=True):
        level = 20 if board.turn == chess.WHITE else 0
        played = engine.play(
            board, Limit(nodes=1000), info=chess.engine.INFO_ALL, options={"Skill Level": level}
        )
        assert played.move is not None and played.move in board.legal_moves, board.fen()
        assert played.info["wdl"].relative.total() == 1000
        board.push(played.move)
    assert board.result(claim_draw=True) != "0-1", board.fen()


def spells_special_moves(engine: SimpleEngine) -> None:
    board = chess.Board("r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQq d6 0 2")
    for text in ["e1g1", "e1c1", "e5d6", "b7a8n"]:
        move = chess.Move.from_uci(text)
        assert engine.play(board, Limit(nodes=10), root_moves=[move]).move == move


def analyses(engine: SimpleEngine) -> None:
    lines = engine.analyse(chess.Board(), Limit(depth=10), multipv=3, options={"Threads": 2})
    assert len({line["pv"][0] for line in lines}) == 3

    mate = engine.analyse(chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"), Limit(mate=1))
    assert mate["score"].white() == Mate(1)

    with engine.analysis(chess.Board()) as analysis:
        assert "pv" in analysis.get()
        analysis.stop()
        assert analysis.wait().move in list(chess.Board().legal_moves)


def ponders_on_a_clock(engine: SimpleEngine) -> None:
    board = chess.Board()
    clock = Limit(white_clock=1, black_clock=1, white_inc=0.02, black_inc=0.02)
    for guess_is_right in [True, False, True, False]:
        played = engine.play(board, clock, ponder=True)
        assert played.move is not None
        board.push(played.move)
        others = (move for move in board.legal_moves if move != played.ponder)
        board.push(played.ponder if guess_is_right and played.ponder else next(others))


def main() -> None:
    complaints = Complaints()
    chess.engine.LOGGER.addHandler(complaints)
    command = [os.environ["KWET"], "engine", "chess", "--seed", "1"]
    with SimpleEngine.popen_uci(command, timeout=120) as engine:
        assert engine.id["name"].startswith("kwet")
        engine.configure({"Hash": 16, "Move Overhead": 30, "UCI_ShowWDL": True})
        plays_a_whole_game(engine)
        spells_special_moves(engine)
        analyses(engine)
        ponders_on_a_clock(engine)
        engine.quit()
        assert engine.returncode.result() == 0
    assert not complaints.messages, complaints.messages


if __name__ == "__main__":
    main()
