"""Doddle's score matrix, held in memory. Run it with a Python that has `doddle` installed.

python benchmarks/doddle_matrix.py GUESSES SOLUTIONS
"""

import sys
from pathlib import Path

from doddle.histogram import ScoreMatrix
from doddle.scoring import Scorer
from doddle.words import WordSeries

guesses, solutions = (WordSeries(Path(name).read_text().upper().split()) for name in sys.argv[1:])
matrix = ScoreMatrix(Scorer(5), guesses, solutions, lazy_eval=False)
print(matrix.is_fully_initialized)
