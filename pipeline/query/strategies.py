"""Pairs and whole strategies: the stored rows if the build has them, and otherwise a search."""

from dataclasses import dataclass, field

import pyarrow as pa

from wordle_pipeline import sql
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.progress import notice
from wordle_pipeline.base.vocabulary import TURNS, Policy, split_clues
from wordle_pipeline.query.costs import Costs
from wordle_pipeline.query.no_fit import explain_no_fit
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.search.objective import Objective


@dataclass(frozen=True)
class Request:
    words: tuple[str, ...]
    policy: Policy
    clues: str
    objective: Objective


@dataclass
class Strategies:
    reader: Reader
    # A strategy's totals, games and tree are asked for apart, and come from one search.
    _latest: dict[Request, pa.Table] = field(default_factory=dict)

    def pairs(self, workers: int | None) -> pa.Table:
        self.reader.say_weights_are_ignored()
        if "pairs" in self.reader.build.tables:
            return self.reader.table("from pairs")
        # A stored answer must not wait for Numba and Dask.
        from wordle_pipeline.query.searches import find_pairs

        notice(f"Searching now. To store the result: {self.reader.store.command('add', 'pairs')}")
        return find_pairs(self.reader, workers)

    def games(self, request: Request, workers: int | None) -> pa.Table:
        """Rows of `strategy_games`."""
        if request not in self._latest:
            self.reader.say_weights_are_ignored()
            self._latest = {request: self._stored(request) or self._searched(request, workers)}
        return self._latest[request]

    def totals(self, request: Request, workers: int | None) -> pa.Table:
        """The row of `strategies`. The clues count towards a failure, and towards nothing else."""
        lost = "(select count(*) from strategy_games where len(guesses) > ?)"
        query = f"select * replace ({lost} as failures) from (\n{sql.load('tables/strategies')})"
        turns = TURNS - len(split_clues(request.clues))
        return self.reader.derive(query, [turns], strategy_games=self.games(request, workers))

    def tree(self, request: Request, depth: int | None, workers: int | None) -> pa.Table:
        given = split_clues(request.clues)
        query = (
            "select * replace (turn + $1 as turn, trim($2 || ' ' || clues) as clues) "
            "from internal.tree('games', $3::bigint)"
        )
        values = [len(given), " ".join(given), depth]
        return self.reader.table(query, values, games=self.games(request, workers))

    def _stored(self, request: Request) -> pa.Table | None:
        stored = self.reader.build.manifest.parameters.get("strategies")
        if not stored or split_clues(request.clues):
            return None
        if request.policy == "optimal" and stored["max_guesses"] != request.objective.max_guesses:
            return None
        query = "from strategy_games where opener = ? and policy = ? and mode = ?"
        return self.reader.table(
            query, [" ".join(request.words), request.policy, request.objective.mode]
        )

    def _searched(self, request: Request, workers: int | None) -> pa.Table:
        from wordle_pipeline.query.searches import play_strategy

        reader, words = self.reader, request.words
        question = Question(reader, split_clues(request.clues), objective=request.objective)
        question.check_unsolved()
        illegal = [word for word in words if word not in question.lists.guesses]
        for word in illegal:
            reader.check_guess(word)
        if not question.lists.solutions:
            raise InputError(explain_no_fit(question, offer_all_words=False))
        if illegal:
            raise InputError(
                f"{illegal[0]!r} is illegal in {question.mode} mode after {request.clues}. "
                "Choose another word, or check --mode."
            )
        if not words and request.policy == "optimal":
            words = (*Costs(reader, workers).best_moves(question, question.lists.guesses, 1),)
        return play_strategy(question, words, request.policy, workers)
