"""Why a turn cost what it did, in plain words, and which habit costs a player most.

Every sentence states a fact of the position. A turn is held against the optimal move if it has a
price. Otherwise it is held against the most informative guess, and its cost is an estimate.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import pyarrow as pa

from wordle_pipeline.base.errors import Use
from wordle_pipeline.base.notes import Habit, Note, Reason, Topic, counted, with_and
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.review.turns import Move, Reviewed
from wordle_pipeline.scoring import rules
from wordle_pipeline.wordlists.spelling import Spelling

# For an estimate: this many bits of information lost come to about one guess.
BITS_A_GUESS = 4
# An estimate of fewer guesses than this is too rough to blame a turn for.
LEAST_ESTIMATE = 0.05
# Figures that differ by less are the same, but for rounding.
TINY = 1e-9

_NUMBERS = "no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"
_EXACT = Use("exact", purpose="for the true cost")


class Cost(NamedTuple):
    guesses: float
    # Of a win.
    chance: float
    is_estimate: bool

    def in_guesses(self, question: Question) -> float:
        """One figure to rank by, in which a lost game counts as a whole game's turns more.

        A gamble is not excused by the guesses that it saves.
        """
        return max(self.guesses, 0) + self.chance * question.objective.max_guesses


def for_game(
    opening: Question, solution: str, turns: Sequence[Reviewed], rows: pa.Table
) -> list[Note]:
    """A reason for each turn within the limit, and then the game's total."""
    judged = list(_judged(opening, turns))
    worst = _costliest_turn(opening, judged)
    reasons = [replace(each.reason(), is_costliest=each is worst) for each in judged]
    return [*reasons, _total(opening, solution, judged, rows)]


def costliest_habit(opening: Question, games: Mapping[int, Sequence[Reviewed]]) -> Note:
    """The games are given by their numbers."""
    by_habit: dict[Habit, list[tuple[int, Judged]]] = defaultdict(list)
    for number, turns in sorted(games.items()):
        for each in _judged(opening, turns):
            if each.habit:
                by_habit[each.habit].append((number, each))
    if not by_habit:
        return Note("No habit cost anything in these games.", topic=Topic.VERDICT)

    def harm(habit: Habit) -> float:
        return sum(each.cost.in_guesses(opening) for _, each in by_habit[habit])

    habit = max(by_habit, key=harm)
    costs = [each.cost for _, each in by_habit[habit]]
    is_estimate = any(cost.is_estimate for cost in costs)
    number, worst = max(by_habit[habit], key=lambda found: found[1].cost.in_guesses(opening))
    text = (
        f"The costliest habit is {habit.value}. In {counted(len(costs), 'turn')} of "
        f"{counted(len(games), 'game')}, it cost {'an estimated ' if is_estimate else ''}"
        f"{_in_all(costs)}. The worst was in game {number}. {worst.reason().text}"
    )
    return Note(text, topic=Topic.VERDICT)


def _in_all(costs: Sequence[Cost]) -> str:
    wins, guesses = sum(cost.chance for cost in costs), sum(cost.guesses for cost in costs)
    parts = [f"{wins:.2f} wins"] if wins else []
    # Gambles may come to fewer guesses than the best play, and those are not lost.
    if guesses > 0 or not wins:
        parts.append(f"{guesses:.2f} guesses")
    return f"{with_and(parts)} in all"


def _judged(opening: Question, turns: Sequence[Reviewed]) -> Iterator["Judged"]:
    spelling = opening.reader.build.shape.spelling
    clues = [(spelling.split(each.turn.guess), each.turn.pattern) for each in turns]
    for place, now in enumerate(turns[: opening.turns]):
        yield Judged(now, Known(clues[:place]), spelling)


def _costliest_turn(opening: Question, judged: Sequence["Judged"]) -> "Judged | None":
    faults = (each for each in judged if each.habit)
    return max(faults, key=lambda each: each.cost.in_guesses(opening), default=None)


def _total(opening: Question, solution: str, judged: Sequence["Judged"], rows: pa.Table) -> Note:
    if judged[-1].now.played.guess == solution:
        text = f"Won in {len(judged)}"
    else:
        text = f"Not won in {len(judged)}"
    skill, luck = fmean(rows["skill"].to_pylist()), sum(rows["luck"].to_pylist())
    text += f", with an average skill of {skill:.0%} and {luck:+.2f} bits of luck."

    priced = [each.cost for each in judged if not each.cost.is_estimate]
    if priced:
        which = "the game" if len(priced) == len(judged) else "the turns that have a price"
        text += f" Against optimal play, {which} lost {_in_all(priced)}."
    worst = _costliest_turn(opening, judged)
    if worst and sum(bool(each.habit) for each in judged) > 1:
        text += f" Turn {worst.now.turn.turn} cost most."
    can_price = worst and "guesses_lost" not in rows.column_names
    return Note(text, [_EXACT] if can_price else [], Topic.VERDICT)


@dataclass(frozen=True)
class Known:
    """What a player can read off the earlier rows, each of which is its letters and its pattern."""

    clues: Sequence[tuple[Sequence[str], str]]

    @cached_property
    def tiles(self) -> list[tuple[int, str, str]]:
        """Each one's place, letter and colour."""
        rows = (enumerate(zip(*clue, strict=True)) for clue in self.clues)
        return [(place, letter, colour) for row in rows for place, (letter, colour) in row]

    @cached_property
    def present(self) -> list[str]:
        return list(dict.fromkeys(letter for _, letter, colour in self.tiles if colour != "B"))

    def absent_in(self, letters: Sequence[str]) -> list[str]:
        absent = {letter for _, letter, _ in self.tiles}.difference(self.present)
        return [letter for letter in dict.fromkeys(letters) if letter in absent]

    def missing_from(self, letters: Sequence[str]) -> list[str]:
        return [letter for letter in self.present if letter not in letters]

    def misplaced_in(self, letters: Sequence[str]) -> list[int]:
        """The places at which a word has a letter that is known to be somewhere else."""
        tried = {(place, letter) for place, letter, colour in self.tiles if colour != "G"}
        places = (place for place, letter in enumerate(letters) if letter in self.present)
        return [place for place in places if (place, letters[place]) in tried]

    def wasted_in(self, letters: Sequence[str]) -> int:
        return len(self.absent_in(letters)) + len(self.misplaced_in(letters))

    def allow(self, letters: Sequence[str]) -> bool:
        return all(rules.marks(guess, letters) == pattern for guess, pattern in self.clues)


@dataclass(frozen=True)
class Judged:
    """A turn, with what was known before it."""

    now: Reviewed
    known: Known
    spelling: Spelling

    @cached_property
    def cost(self) -> Cost:
        price, played, better = self.now.price, self.now.played, self.now.better
        if price.guesses_lost is not None:
            chance = (price.best_win_chance or 0) - (price.win_chance or 0)
            return Cost(price.guesses_lost, chance, is_estimate=False)
        # Missing a chance to win at once costs a guess that often.
        guesses = better.chance - played.chance
        if self.now.turns_left == 1:
            return Cost(max(guesses, 0), max(guesses, 0), is_estimate=True)
        guesses += (better.weighted_bits - played.weighted_bits) / BITS_A_GUESS
        chance = better.chance_in_two - played.chance_in_two if self.now.turns_left == 2 else 0
        return Cost(max(guesses, 0), chance if chance > TINY else 0, is_estimate=True)

    @cached_property
    def habit(self) -> Habit | None:
        """The first that explains the turn's cost, or None if it has none."""
        cost, played, better = self.cost, self.now.played, self.now.better
        least = LEAST_ESTIMATE if cost.is_estimate else TINY
        # Under an objective that allows no loss, giving up a sure win has no price but is a fault.
        gave_up = cost.is_estimate and self.now.price.optimal_guess is not None
        if cost.guesses < least and not (cost.chance or gave_up):
            return None
        if not self.known.clues:
            return Habit.OPENER
        mine, theirs = self.spelling.split(played.guess), self.spelling.split(better.guess)
        if self.known.wasted_in(mine) > self.known.wasted_in(theirs):
            return Habit.RULED_OUT
        if self._is_down_to_chance:
            return Habit.LESS_LIKELY if played.is_candidate else Habit.NO_TRY
        if played.is_candidate and not better.is_candidate and self._is_in_a_family:
            return Habit.ONE_AT_A_TIME
        if len(set(mine)) < len(set(theirs)):
            return Habit.DOUBLE_LETTER
        return Habit.WEAK_SPLIT

    def reason(self) -> Reason:
        sentences = [self._what_fitted()]
        if self.habit:
            sentences += [*self._slips(), self._comparison(), self._price()]
        elif self._count > 1:
            sentences.append(self._praise())
        number, guess = self.now.turn.turn, self._shown(self.now.played.guess)
        text = f"Turn {number}, {guess}. {' '.join(filter(None, sentences))}"
        return Reason(text, turn=number, habit=self.habit)

    @property
    def _count(self) -> int:
        return self.now.turn.candidates_before

    @property
    def _is_down_to_chance(self) -> bool:
        """Whether the better move is so because it might win, and not by what it tells."""
        played, better = self.now.played, self.now.better
        tells_no_more = better.weighted_bits <= played.weighted_bits + TINY
        return better.chance > played.chance and (self.now.turns_left == 1 or tells_no_more)

    @property
    def _is_in_a_family(self) -> bool:
        """Whether the guess leaves most of the candidates together, as LIGHT does its rhymes."""
        return 2 * self.now.played.max_bucket >= self._count

    def _what_fitted(self) -> str:
        few, left = [self._shown(word) for word in self.now.few], self.now.turns_left
        if self._count == 1:
            return f"Only {few[0]} fitted."
        text = f"{_spelt(self._count).capitalize()} words fitted"
        if left == 1:
            text += " on the last turn"
        elif left == 2 or self.cost.chance:
            text += f" with {_spelt(left)} turns left"
        return f"{text}: {with_and(few)}." if few else f"{text}."

    def _slips(self) -> Iterator[str]:
        """What the player could have read off the board."""
        played, known = self.now.played, self.known
        letters, guess = self.spelling.split(played.guess), self._shown(played.guess)
        if self.habit == Habit.RULED_OUT:
            if absent := [self._shown(letter) for letter in known.absent_in(letters)]:
                verb = "was" if len(absent) == 1 else "were"
                yield f"{with_and(absent)} {verb} already ruled out."
            for place in known.misplaced_in(letters):
                yield f"{self._shown(letters[place])} was already ruled out as letter {place + 1}."
        elif self.habit == Habit.DOUBLE_LETTER:
            twice = [self._shown(x) for x in dict.fromkeys(letters) if letters.count(x) > 1]
            yield f"{guess} repeats {with_and(twice)}."
        elif self.habit == Habit.NO_TRY and known.allow(letters):
            yield f"{guess} fits the clues, but is not among the possible answers."
        elif self.habit == Habit.NO_TRY and (missing := known.missing_from(letters)):
            yield f"The answer was known to have {with_and([*map(self._shown, missing)])}."

    def _comparison(self) -> str:
        """The plainest way in which the better move is better."""
        played, better = self.now.played, self.now.better
        mine, theirs = self._shown(played.guess), self._shown(better.guess)
        if self._is_down_to_chance and not played.is_candidate:
            return f"{theirs} could have won, and {mine} could not."
        if self._is_down_to_chance:
            odds = f"{_percent(better.chance)} against {_percent(played.chance)}"
            return f"{theirs} was likelier than {mine}: {odds}."
        if better.max_bucket == 1 < played.max_bucket:
            return f"{theirs} tells them all apart, and {mine} {self._shortfall(played)}."
        if better.bucket_count > played.bucket_count:
            rest = f"into {_spelt(played.bucket_count)}"
            if played.bucket_count == 1 or self._tests_one(played):
                rest = self._shortfall(played)
            groups = _spelt(better.bucket_count)
            return f"{theirs} splits them into {groups} groups, and {mine} {rest}."
        if better.max_bucket < played.max_bucket:
            most, own = _spelt(better.max_bucket), _spelt(played.max_bucket)
            return f"{theirs} leaves at most {most} of them, and {mine} can leave {own}."
        if better.weighted_bits > played.weighted_bits + TINY:
            bits = f"{better.weighted_bits:.2f} bits against {played.weighted_bits:.2f}"
            return f"{theirs} tells more than {mine}: {bits}."
        return f"{mine} tells at least as much as {theirs}, but leaves harder groups to finish."

    def _tests_one(self, move: Move) -> bool:
        return move.max_bucket == self._count - 1

    def _shortfall(self, move: Move) -> str:
        if move.bucket_count == 1:
            return "tells nothing"
        return "tests only one" if self._tests_one(move) else f"can leave {_spelt(move.max_bucket)}"

    def _price(self) -> str:
        price = self.now.price
        if self.cost.is_estimate:
            return ""
        if self.cost.chance:
            best, own = _percent(price.best_win_chance or 0), _percent(price.win_chance or 0)
            return f"That cut the chance of a win from {best} to {own}."
        if self.cost.guesses < 0.005:
            return "That cost less than 0.01 guesses."
        return f"That cost {self.cost.guesses:.2f} guesses."

    def _praise(self) -> str:
        played, better = self.now.played, self.now.better
        if not self.cost.is_estimate:
            return "No move was better."
        if self.now.turns_left == 1:
            return "No word was likelier." if played.chance >= better.chance else ""
        if played.weighted_bits >= better.weighted_bits - TINY:
            return "No guess would have told more."
        if played.chance > better.chance:
            return f"{self._shown(better.guess)} tells more, but was less likely to win at once."
        return f"It tells nearly as much as the best, {self._shown(better.guess)}."

    def _shown(self, text: str) -> str:
        """In capitals, as on the board, unless those would spell something else."""
        return text.upper() if self.spelling.normalise(text.upper()) == text else text


def _spelt(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else f"{number:,}"


def _percent(chance: float) -> str:
    """Only a certainty reads as 0% or 100%.

    >>> [_percent(chance) for chance in (0, 0.001, 0.4, 0.9996, 1)]
    ['0%', 'under 1%', '40%', 'over 99%', '100%']
    """
    if TINY < chance < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < chance < 1 - TINY else f"{chance:.0%}"
