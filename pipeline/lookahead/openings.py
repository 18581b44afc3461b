"""Strategies that start with several fixed words, or with none."""

from collections.abc import Sequence

from wordle_pipeline.errors import InputError, NoTreeError
from wordle_pipeline.lookahead.positions import opening
from wordle_pipeline.lookahead.searcher import Searcher
from wordle_pipeline.lookahead.solvers import Solvers, make_provers
from wordle_pipeline.lookahead.strategies import Games
from wordle_pipeline.scoring import reference
from wordle_pipeline.scoring.lexicon import Lexicon
from wordle_pipeline.search.game import Game, Indices, Mask, Stop
from wordle_pipeline.search.greedy import best_guess
from wordle_pipeline.search.position import Position, after
from wordle_pipeline.search.tree import Plays, play_out
from wordle_pipeline.vocabulary import GreedyPolicy, Mode, Policy


def greedy_opener(searcher: Searcher, policy: GreedyPolicy) -> str:
    start = opening(searcher.words, 1)
    guess, _ = best_guess(searcher.game.get(), start.candidates, start.legal, policy, Stop())
    return searcher.words.guesses[guess]


def games_after_fixed_words(
    searcher: Searcher, fixed: Sequence[str], policy: Policy, mode: Mode, turns: int
) -> Games | None:
    """Each word is played whatever came before, unless that won. None if no tree fits.

    There is a task for each position in which the last of them is played.
    """
    words, game = searcher.words, searcher.game.get()
    numbers = [words.guesses.index(word) for word in fixed]
    games: Plays = {}
    positions = [opening(words, turns)]
    for turn, guess in enumerate(numbers[:-1], start=1):
        left = (solution for p in positions for solution in p.candidates.tolist())
        games |= {s: tuple(numbers[:turn]) for s in left if game.guess_of[s] == guess}
        positions = [later for p in positions for later in after(game, p, guess, mode)]
        if barred := [p for p in positions if not p.legal[numbers[turn]]]:
            clues = _clues(words, fixed[:turn], barred[0])
            raise InputError(
                f"{fixed[turn]!r} is illegal in {mode} mode after {clues}, so it cannot be a fixed "
                "word. Choose another, or check --mode."
            )

    positions.sort(key=lambda position: -len(position.candidates))
    calls = [(position, numbers[-1], policy, mode) for position in positions]
    try:
        solvers = make_provers(searcher).solvers
        trees = searcher.spread(f"Playing {' '.join(fixed)}, {mode}", _play, solvers, calls)
    except NoTreeError:
        return None
    games |= {s: (*numbers[:-1], *rest) for tree in trees for s, rest in tree.items()}
    # A game that a fixed word wins has met no search, and so no limit.
    if policy == "optimal" and max(map(len, games.values())) > turns:
        return None
    return [games[solution] for solution in sorted(games)]


def _play(
    solvers: Solvers, position: Position, guess: int, policy: Policy, mode: Mode, stop: Stop
) -> Plays:
    if policy != "optimal":
        return _play_greedily(solvers.game, position, guess, policy, mode, stop)
    with solvers.lent(mode) as solver:
        if (games := solver.games(position, guess, stop)) is None:
            raise NoTreeError("One position without a tree ends the other tasks.")
    return games


def _play_greedily(
    game: Game, position: Position, guess: int, policy: GreedyPolicy, mode: Mode, stop: Stop
) -> Plays:
    def choose(candidates: Indices, legal: Mask, _played: tuple[int, ...]) -> int:
        return best_guess(game, candidates, legal, policy, stop)[0]

    return play_out(game, position, guess, mode, choose, stop)


def _clues(words: Lexicon, played: Sequence[str], position: Position) -> str:
    hidden = words.split(words.solutions[position.candidates[0]])
    scores = (reference.score(words.split(word), hidden) for word in played)
    patterns = (reference.pattern(score, len(hidden)) for score in scores)
    return " ".join(f"{word}:{pattern}" for word, pattern in zip(played, patterns, strict=True))
