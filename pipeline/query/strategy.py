"""Whole strategies: their games, their totals and trees, and how far they fall short of the best.

The games are the stored ones if the build has them, and otherwise come from a search or a file.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import NamedTuple

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import Check, Choose, InputError, Raise, Use, first_few
from wordle_pipeline.base.notes import Answer, Note, Topic, counted
from wordle_pipeline.base.text_files import TextFile, lines_of
from wordle_pipeline.base.vocabulary import TURNS, Policy, split_clues
from wordle_pipeline.query import book
from wordle_pipeline.query.costs import best_moves, costs_of, settled, stored_objective
from wordle_pipeline.query.games.entries import Words
from wordle_pipeline.query.no_fit import check_fit
from wordle_pipeline.query.question import Question
from wordle_pipeline.scoring import rules
from wordle_pipeline.scoring.rules import check_legal
from wordle_pipeline.search.findings import stakes_table
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.store.tables import arrow_table
from wordle_pipeline.wordlists.lists import WordLists
from wordle_pipeline.wordlists.spelling import Spelling


def games_of(
    question: Question, words: Sequence[str], policy: Policy, file: TextFile | None = None
) -> Answer[pa.Table]:
    """Rows of `strategy_games`: from a file, or else for some fixed words and then a policy."""
    if file:
        games, notes = given_games(question, file)
    else:
        stored = _stored(question, words, policy) or _in_book(question, words, policy)
        games, notes = stored or _searched(question, words, policy), []
    if policy == "optimal" or question.objective.weighted:
        return question.answer(games, question.stated_objective, *notes)
    return question.answer(games, *notes)


def totals_of(question: Question, games: pa.Table) -> pa.Table:
    """The row of `strategies`. The clues use up turns, and count towards nothing else."""
    failed = (
        "(select count(*) from strategy_games inner join stakes using (solution) "
        "where least(len(guesses), most_counted) > ?)"
    )
    query = f"select * replace ({failed} as failures) from (\n{sql.load('tables/strategies')})"
    stakes = stakes_table(question.objective, question.lists, question.turns)
    values = [TURNS - len(question.clues)]
    return question.reader.derive(query, values, strategy_games=games, stakes=stakes)


def tree_of(question: Question, games: pa.Table, depth: int | None) -> pa.Table:
    query = (
        "select * replace (turn + $1 as turn, trim($2 || ' ' || clues) as clues) "
        "from internal.tree('games', $3::bigint)"
    )
    return question.reader.table(query, [len(question.clues), question.text, depth], games=games)


def totals_against_optimum(question: Question, games: pa.Table) -> Answer[pa.Table]:
    """The row of `strategies`, with the total of the best strategy from the same opener."""
    notes, opener = _terms_of_comparison(question, games), games["opener"][0].as_py()
    losses = total = None
    if (cost := costs_of(question, [opener])[opener]) < IMPOSSIBLE:
        losses, total = question.prices.figures(cost)
    else:
        text = f"There is no optimum: no tree from {opener} is sure to win {question.in_time}."
        notes.append(Note(text, topic=Topic.NO_SURE_WIN))
    rows = totals_of(question, games).append_column("optimal_total", pa.array([total], pa.int64()))
    if question.objective.allow_losses:
        rows = rows.append_column("optimal_losses", pa.array([losses], pa.int64()))
    return Answer(rows, notes)


def tree_against_optimum(
    question: Question, games: pa.Table, depth: int | None
) -> Answer[pa.Table]:
    """The tree, with the best guess wherever that is another, and what the difference costs."""
    notes, rows = _terms_of_comparison(question, games), tree_of(question, games, depth)
    mistakes = _mistakes(question, games)
    found = [mistakes.get(clues, (None, 0, 0)) for clues in rows["clues"].to_pylist()]
    best, guesses_lost, games_lost = zip(*found, strict=True)
    rows = rows.append_column("optimal_guess", pa.array(best, pa.string()))
    rows = rows.append_column("guesses_lost", pa.array(guesses_lost, pa.int64()))
    if question.objective.allow_losses:
        rows = rows.append_column("games_lost", pa.array(games_lost, pa.int64()))
    return Answer(rows, notes)


def _stored(question: Question, words: Sequence[str], policy: Policy) -> pa.Table | None:
    reader = question.reader
    if "strategy_games" not in reader.tables or not question.is_opening:
        return None
    if policy == "optimal":
        is_same = stored_objective(reader, "strategies", question.mode) == question.objective
    else:
        stored = reader.build.manifest.parameters["strategies"]
        is_same = stored["policies_weighted"] == question.objective.weighted
    if not is_same:
        return None
    query = "from strategy_games where opener = ? and policy = ? and mode = ?"
    return reader.table(query, [" ".join(words), policy, question.mode])


def _in_book(question: Question, words: Sequence[str], policy: Policy) -> pa.Table | None:
    if policy != "optimal" or len(words) > 1:
        return None
    if words:
        return book.games_from(question, words[0])
    if not (move := book.best_move(question)):
        return None
    if question.clues:
        return book.games_from(question, move.guess)

    # Of the openers that tie for the best, the one whose longest game is shortest.
    best = best_moves(question, question.lists.guesses, 1)
    tied = [games for opener in best if (games := book.games_from(question, opener))]
    if len(tied) < len(best):
        return None
    return min(tied, key=lambda games: totals_of(question, games)["max_guesses"][0].as_py())


def _searched(question: Question, words: Sequence[str], policy: Policy) -> pa.Table:
    # A stored answer must not wait for Numba and Dask.
    from wordle_pipeline.query.searches import play_strategy

    question.check_unsolved()
    question.check_turns_left()
    _check_fixed(question, words)
    if words or policy != "optimal":
        return play_strategy(question, words, policy)

    best, *tied = best_moves(question, question.lists.guesses, 1)
    games = play_strategy(question, [best], policy)
    while tied := _as_good_and_shorter(question, games, tied):
        games = play_strategy(question, [tied.pop(0)], policy)
    return games


def _check_fixed(question: Question, words: Sequence[str]) -> None:
    """A fixed word must be legal, but need not be common."""
    legal = (replace(question, common=False) if question.common else question).lists.guess_numbers
    illegal = [word for word in words if word not in legal]
    for word in illegal:
        question.reader.check_guess(word)
    check_fit(question)
    if illegal:
        cause = f"{illegal[0]!r} is illegal in {question.mode} mode after {question.text}."
        raise InputError(cause, "choose another word", Check("mode"))


def _as_good_and_shorter(question: Question, games: pa.Table, tied: list[str]) -> list[str]:
    """Of the moves that tie with these games' first, those that can win every game sooner."""
    [totals] = totals_of(question, games).to_pylist()
    if not tied or totals["losses"] or totals["max_guesses"] == 1:
        return []
    limit = len(question.clues) + totals["max_guesses"] - 1
    sooner = question.aiming(max_guesses=limit, allow_losses=False)
    # No move can beat this with fewer turns, so settling the best settles all that match it.
    wanted, known = sooner.prices.cost(0, totals["total_guesses"]), settled(sooner, tied, 1)
    return [move for move in tied if known[move].is_exact and known[move].cost == wanted]


def _terms_of_comparison(question: Question, games: pa.Table) -> list[Note]:
    question.check_turns_left()
    # The games' own answer has stated a weighted objective.
    notes = [] if question.objective.weighted else [question.stated_objective]
    late = sum(len(game) > question.turns for game in games["guesses"].to_pylist())
    if late and not question.objective.allow_losses:
        text = (
            f"This strategy does not win {counted(late, 'game')} {question.in_time}, and the "
            "optimum must."
        )
        remedies = Raise("max_guesses"), Use("allow_losses", purpose="to compare like with like")
        notes.append(Note(text, remedies, Topic.NOT_WON))
    return notes


def _mistakes(question: Question, games: pa.Table) -> dict[str, tuple[str, int | None, int | None]]:
    """By its clues, each decision that is not optimal: the best guess, and what that would save.

    The savings are of guesses and of games. They are None if the decision gave up a sure win.
    """
    from wordle_pipeline.query.searches import price_decisions

    lists, played = question.lists, games["guesses"].to_pylist()
    mistakes: dict[str, tuple[str, int | None, int | None]] = {}
    for solution, turn, regret in price_decisions(question, games):
        if regret.cost == regret.least:
            continue
        hidden = lists.spelling.split(lists.solutions[solution])
        clues = list(map(str, question.clues))
        for word in played[solution][:turn]:
            clues.append(f"{word}:{rules.marks(lists.spelling.split(word), hidden)}")
        best = lists.guesses[regret.best]
        if regret.cost >= IMPOSSIBLE:
            mistakes[" ".join(clues)] = best, None, None
        else:
            fewest_losses, least_total = question.prices.figures(regret.least)
            losses, total = question.prices.figures(regret.cost)
            mistakes[" ".join(clues)] = best, total - least_total, losses - fewest_losses
    return mistakes


# Someone's strategy, read from a file and checked.

POLICY = "file"
# These two are above anything that an export can put in a file of 64 MB. Only an indented tree,
# whose lines leave out what they share, can hold so many guesses.
MAX_LINE = 1_000_000
MAX_GUESSES = 25_000_000
# Room in one game for fixed words, and for other guesses that tell nothing.
SPARE_GUESSES = 100


class Line(NamedTuple):
    number: int
    guesses: list[str]
    # The pattern that each guess is said to get, if the line says.
    patterns: list[str]


class Mark(NamedTuple):
    """The colours after a guess. An indented tree gives their turn too, as in BYBBB3."""

    pattern: str
    turn: int | None


@dataclass(slots=True)
class Decision:
    """What a strategy plays after some clues, and the first line to say so."""

    guess: str
    line: int
    # What follows each pattern that the guess can get.
    after: dict[str, "Decision"] = field(default_factory=dict)


def given_games(question: Question, file: TextFile) -> Answer[pa.Table]:
    """Rows of `strategy_games`."""
    question.check_unsolved()
    check_fit(question)
    whole, spelling = question.reader.lists, question.lists.spelling
    before = [clue.guess for clue in question.clues]
    lines = _lines(file, whole, len(before) + _longest_useful_game(whole) + SPARE_GUESSES)
    first = next(lines, None)
    if first is None:
        raise InputError(f"{file.name} has no games. Give one a line, with its solution last.")
    # The games may start with the clues' guesses, or leave them out as an export does.
    is_whole = first.guesses[:1] == before[:1]
    start = len(before) if is_whole else 0

    solutions, candidates = set(whole.solutions), set(question.lists.solutions)
    # The root of the tree. The opener follows no guess, and so is filed under an empty pattern.
    root: dict[str, Decision] = {}
    checked: dict[str, Line] = {}
    passed_over = 0
    for line in chain([first], lines):
        solution = line.guesses[-1]
        same = checked.get(solution)
        if same and (same.guesses, same.patterns) == (line.guesses, line.patterns):
            continue
        with _at(file, line.number):
            for word in line.guesses:
                if word not in whole.guess_numbers:
                    question.reader.check_guess(word)
            if solution not in solutions:
                raise InputError(
                    f"the game ends in {solution!r}, which is not a solution in this dataset.",
                    "check the line",
                    Check("name"),
                )
            if is_whole and solution not in candidates:
                passed_over += 1
                continue
            if solution not in candidates:
                raise InputError(f"{solution!r} does not fit {question.text}.", Check("after"))
            if is_whole and line.guesses[:start] != before:
                raise InputError(f"the game must start with {' '.join(before)}.", Check("after"))
            patterns = _patterns(line, spelling)
            game = [*before, *line.guesses[start:]]
            check_legal(game, solution, len(before), question.mode, spelling.split)
            _add_to_tree(root, line, patterns)
            checked[solution] = line

    if missing := sorted(candidates - checked.keys()):
        lacks = f"{counted(len(missing), 'solution')}: {first_few(missing)}"
        raise InputError(
            f"{file.name} has no game for {lacks}.",
            "add them",
            Check("name"),
            Choose("the clues that it starts from", "after"),
        )
    notes = []
    if passed_over:
        text = f"{file.name}: passed over {counted(passed_over, 'game')} that the clues rule out."
        notes.append(Note(text, topic=Topic.SKIPPED))
    rows = [
        (line.guesses[start], POLICY, question.mode, solution, line.guesses[start:])
        for solution, line in sorted(checked.items())
    ]
    return Answer(arrow_table("strategy_games", rows), notes)


def _longest_useful_game(lists: WordLists) -> int:
    """A bound on the length of any game in which every guess tells something.

    Such a guess rules out a candidate. It also settles whether the solution has some feature: a
    letter in a place, or a certain number of copies of a letter.
    """
    alphabet = {letter for word in lists.solutions for letter in lists.spelling.split(word)}
    return min(len(lists.solutions), 2 * lists.word_length * len(alphabet))


def _lines(file: TextFile, lists: WordLists, longest_game: int) -> Iterator[Line]:
    """A line that starts with a mark goes on from that turn of the line before."""
    mark_form = re.compile(rf"([BYG]{{{lists.word_length}}})(\d{{1,6}})")
    all_green, words = "G" * lists.word_length, Words(lists, file.text[:MAX_LINE])

    # A strategy uses few words many times, and this lets its games share one copy of each.
    @cache
    def read(item: str) -> Mark | str:
        if match := mark_form.fullmatch(item.upper()):
            return Mark(match[1], int(match[2]))
        if pattern := words.pattern(item):
            return Mark(pattern, None)
        return lists.spelling.word(item)

    guesses: list[str] = []
    patterns: list[str] = []
    total = 0
    for number, text in enumerate(lines_of(file, MAX_LINE), start=1):
        items = split_clues(text.partition("#")[0].replace('"', " ").replace(":", " "))
        if not items:
            continue
        with _at(file, number):
            if not isinstance(read(items[0]), Mark):
                guesses, patterns = [], []
            for place, item in enumerate(items):
                value = read(item)
                if isinstance(value, str):
                    guesses.append(value)
                    continue
                turn = value.turn
                if turn is None:
                    if place == 0 or len(patterns) != len(guesses) - 1:
                        raise InputError(
                            f"it is not clear which guess got {item}. Give each guess, and then "
                            "its colours, from the first on."
                        )
                    patterns.append(value.pattern)
                    continue
                may_go_back = place == 0
                if not (0 < turn <= len(guesses) and (may_go_back or turn == len(guesses))):
                    raise InputError(f"{item} follows no guess of turn {turn}. Is a line missing?")
                del guesses[turn:]
                del patterns[turn - 1 :]
                patterns.append(value.pattern)
            if len(guesses) > longest_game:
                raise InputError(
                    f"the game has {len(guesses):,} guesses, over the limit of {longest_game:,} "
                    "for this dataset. Give one game a line, with no needless guesses."
                )
            # Colours with no turns may be left out for the guess that wins.
            is_numbered = any(map(mark_form.fullmatch, map(str.upper, items[-2:])))
            if len(patterns) == len(guesses) - 1 > 0 and not is_numbered:
                patterns.append(all_green)
            if patterns and patterns[len(guesses) - 1 :] != [all_green]:
                raise InputError("the game does not end all green. Is the line cut short?")
            total += len(guesses)
            if total > MAX_GUESSES:
                raise InputError(
                    f"the games so far are over the limit of {MAX_GUESSES:,} guesses in all. Give "
                    "each solution one game, with no needless guesses."
                )
        yield Line(number, guesses.copy(), patterns.copy())


def _patterns(line: Line, spelling: Spelling) -> list[str]:
    """What each guess gets, which must be what the line says if it says anything."""
    *earlier, solution = line.guesses
    if solution in earlier:
        raise InputError(f"the game goes on after {solution} has won it. Put the solution last.")
    hidden = spelling.split(solution)
    patterns = [rules.marks(spelling.split(word), hidden) for word in line.guesses]
    for word, stated, pattern in zip(line.guesses, line.patterns, patterns, strict=False):
        if stated != pattern:
            raise InputError(
                f"{word} against {solution} gives {pattern}, not {stated}. Check both."
            )
    return patterns


def _add_to_tree(root: dict[str, Decision], line: Line, patterns: list[str]) -> None:
    """Games with the same clues so far must play the same word next."""
    decisions, last_pattern = root, ""
    for turn, word in enumerate(line.guesses):
        if last_pattern not in decisions:
            decisions[last_pattern] = Decision(word, line.number)
        decision = decisions[last_pattern]
        if decision.guess != word:
            clues = map(":".join, zip(line.guesses[:turn], patterns, strict=False))
            seen = f"after {' '.join(clues)}" if turn else "first"
            raise InputError(
                f"it plays {word} {seen}, where line {decision.line} plays {decision.guess}. A "
                "strategy cannot know the solution, so make them agree."
            )
        decisions, last_pattern = decision.after, patterns[turn]


@contextmanager
def _at(file: TextFile, line: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.after(f"{file.name}, line {line}:") from None
