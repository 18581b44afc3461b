"""Questions that look ahead: the stored answer if the build has one, and otherwise a search."""

import pyarrow as pa

from wordle_pipeline.progress import notice
from wordle_pipeline.query.reader import Reader
from wordle_pipeline.vocabulary import Mode, Policy, at_least_one

Chosen = tuple[str, Policy, Mode]


class Lookahead:
    """Only a search imports `searches`, so that a stored answer never waits for Numba and Dask."""

    def __init__(self, reader: Reader) -> None:
        self._reader, self._build = reader, reader.build
        # A strategy's totals and its games are asked for apart, and come from one search.
        self._played: dict[tuple[Chosen, int], tuple[pa.Table, pa.Table]] = {}

    def pairs(self, workers: int | None) -> pa.Table:
        if "pairs" in self._build.tables:
            return self._reader.table("from pairs")
        from wordle_pipeline.query import searches

        notice(f"Searching now. To store the result: {self._reader.store.command('add', 'pairs')}")
        return searches.find_pairs(self._build, workers)

    def strategy(
        self, chosen: Chosen, max_guesses: int, workers: int | None
    ) -> tuple[pa.Table, pa.Table]:
        """The `strategies` row and the `strategy_games` rows."""
        at_least_one(max_guesses, "--max-guesses")
        stored = self._build.manifest.parameters.get("strategies")
        if stored and (chosen[1] != "optimal" or stored["max_guesses"] == max_guesses):
            totals, games = (
                self._reader.table(f"from {table} where (opener, policy, mode) = (?, ?, ?)", chosen)
                for table in ("strategies", "strategy_games")
            )
            if totals.num_rows:
                return totals, games
        if (chosen, max_guesses) not in self._played:
            from wordle_pipeline.query import searches

            found = searches.play_strategy(self._build, chosen, max_guesses, workers)
            self._played = {(chosen, max_guesses): found}
        return self._played[chosen, max_guesses]
