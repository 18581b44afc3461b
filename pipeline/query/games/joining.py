"""Games from a file in which each row is one guess.

A new game starts where the turns start again, or the date or the like changes, or after a blank
line, or after a guess that is known to have won.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise

from wordle_pipeline.base.errors import Use
from wordle_pipeline.base.notes import counted, notice
from wordle_pipeline.base.text_files import error_in
from wordle_pipeline.base.vocabulary import GameRows
from wordle_pipeline.query.games.entries import Entry

_ARE_GAMES = Use("rows", "games", "if each is a game won in one")


def may_be_guesses(entries: Sequence[Entry], rows: GameRows | None) -> bool:
    if rows is not None:
        return rows == "guesses"
    # Games are seldom won in one, so most of a file's guesses cannot be such games.
    counts = [len(entry.guesses) for entry in entries]
    return counts.count(1) > max(1, sum(counts) / 2)


def joined(
    file: str, entries: Sequence[Entry], rows: GameRows | None, turns: int, has_lines: bool
) -> list[Entry]:
    """An entry for each game. `has_lines` says whether a gap in the lines is a blank one."""
    has_turns = any(entry.turn is not None for entry in entries)
    games = _by_turn(entries) if has_turns else _by_breaks(entries, has_lines)
    if rows is None and not has_turns and not _is_clear(games):
        cause = "its rows have one guess each, and nothing shows where a game ends"
        remedies = "put a blank line between games", "number the turns", _ARE_GAMES
        as_one = [Use("rows", "guesses", "if they are all one game")] if len(games) == 1 else []
        raise error_in(file, cause, *remedies, *as_one)
    if len(games) < len(entries):
        notice(f"{file}: read each row as one guess, of {counted(len(games), 'game')}.")
    return [_as_one(game, turns) for game in games]


def _is_clear(games: Sequence[Sequence[Entry]]) -> bool:
    """Whether the file itself showed where these games end."""
    if all(game[-1].patterns or any(entry.solution for entry in game) for game in games):
        return True
    if len(games) == 1:
        return any(games[0][0].key)
    return any(len(game) > 1 for game in games)


def _by_turn(entries: Sequence[Entry]) -> list[list[Entry]]:
    """The rows may be in any order, if their keys tell the games apart."""
    first = min(1, *(entry.turn for entry in entries if entry.turn is not None))

    def is_whole(game: Sequence[Entry]) -> bool:
        return [entry.turn for entry in game] == list(range(first, first + len(game)))

    by_key = defaultdict(list)
    for entry in entries:
        by_key[*entry.key].append(entry)
    games = [sorted(game, key=lambda entry: entry.turn or 0) for game in by_key.values()]
    if all(map(is_whole, games)):
        return games

    games = []
    for entry in entries:
        if entry.turn == first or not games:
            games.append([])
        games[-1].append(entry)
    for game in games:
        if not is_whole([entry for entry in game if entry.turn is not None]):
            game[0].fault = f"its turns do not count up from {first}. Is a row missing?"
    return games


def _by_breaks(entries: Sequence[Entry], has_lines: bool) -> list[list[Entry]]:
    # Where every line has a blank one after it, those part nothing.
    heeds_gaps = has_lines and any(b.line == a.line + 1 for a, b in pairwise(entries))
    games = [[entries[0]]]
    # A solution may stand in every row of its game, or in just one.
    solution = entries[0].solution
    for before, entry in pairwise(entries):
        has_won = solution.lower() in map(str.lower, before.guesses) or before.is_all_green
        is_other_solution = solution and entry.solution.lower() not in ("", solution.lower())
        is_apart = heeds_gaps and entry.line > before.line + 1
        # If the same day's game goes on after its win, that must be reported as a fault.
        is_over = has_won and entry.guesses and not (any(entry.key) and entry.solution)
        if entry.key != before.key or is_other_solution or is_apart or is_over:
            games.append([])
            solution = ""
        games[-1].append(entry)
        solution = solution or entry.solution
    return games


def _as_one(rows: Sequence[Entry], turns: int) -> Entry:
    if len(rows) == 1:
        return rows[0]
    solutions = list({row.solution.lower(): row.solution for row in rows if row.solution}.values())
    game = Entry(
        line=min(row.line for row in rows),
        guesses=[*chain(*(row.guesses for row in rows))],
        patterns=[*chain(*(row.patterns for row in rows))],
        solution=solutions[0] if solutions else "",
        others=[
            next(filter(None, cells), "") for cells in zip(*(r.others for r in rows), strict=True)
        ],
        is_lost=rows[-1].is_lost,
        fault=next((row.fault for row in rows if row.fault), ""),
    )
    if len(solutions) > 1:
        game.fault = f"its rows give the solutions {solutions[0]} and {solutions[1]}. Give one."
    elif wide := [row for row in rows if len(row.guesses) > 1]:
        game.fault = f"line {wide[0].line} has several words, where the others have one guess."
    # The solution of a lost game may follow its guesses.
    elif len(game.guesses) > turns + 1:
        count = f"{len(game.guesses):,} rows"
        game.fault = f"{count} are more than one game has. Put a blank line between games."
    return game
