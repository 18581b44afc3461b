"""Play a strategy out into one game for each solution."""

from collections.abc import Callable

from wordle_pipeline.errors import InputError
from wordle_pipeline.search.game import ABSENT, Game, Indices, Mask, Stop, buckets
from wordle_pipeline.search.position import Position
from wordle_pipeline.search.rules import legal_after
from wordle_pipeline.vocabulary import Mode

Plays = dict[int, tuple[int, ...]]
# Picks the next guess from the candidates, the legal guesses and the guesses so far.
Chooser = Callable[[Indices, Mask, tuple[int, ...]], int]


def require_winnable(game: Game) -> None:
    if (game.guess_of == ABSENT).any():
        raise InputError("A strategy must be able to guess every solution. Add them as guesses.")


def play_out(
    game: Game, position: Position, first: int, mode: Mode, choose: Chooser, stop: Stop
) -> Plays:
    """The guesses that lead to each candidate, starting with `first`."""
    games: Plays = {}
    # A stack rather than recursion: in hard mode one game can be as long as the list.
    pending: list[tuple[tuple[int, ...], Indices, Mask]]
    pending = [((first,), position.candidates, position.legal)]
    while pending:
        played, candidates, legal = pending.pop()
        for bucket in buckets(game, played[-1], candidates):
            stop.check()
            solution = int(bucket[0])
            word = int(game.guess_of[solution])
            if len(bucket) == 1:
                games[solution] = played if word == played[-1] else (*played, word)
            else:
                narrowed = legal_after(game, legal, played[-1], solution, mode)
                guess = choose(bucket, narrowed, played)
                pending.append(((*played, guess), bucket, narrowed))
    return dict(sorted(games.items()))
