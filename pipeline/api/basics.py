"""What a front end shares with the library: its terms, its options and its way of telling."""

from wordle_pipeline.base.children import start_child, when_let_go
from wordle_pipeline.base.errors import first_few, printable, tellable
from wordle_pipeline.base.files import replacing
from wordle_pipeline.base.loopback import OwnPagesOnly
from wordle_pipeline.base.options import Option, listed, options_of, with_parameters
from wordle_pipeline.base.progress import counted, log, notice
from wordle_pipeline.base.vocabulary import TURNS, Letters, Policy
from wordle_pipeline.runner.run_options import RunOptions
from wordle_pipeline.scoring.measures import MEASURES
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.objective import ObjectiveOptions

__all__ = [
    "MEASURES",
    "TURNS",
    "Letters",
    "Mode",
    "ObjectiveOptions",
    "Option",
    "OwnPagesOnly",
    "Policy",
    "RunOptions",
    "counted",
    "first_few",
    "listed",
    "log",
    "notice",
    "options_of",
    "printable",
    "replacing",
    "start_child",
    "tellable",
    "when_let_go",
    "with_parameters",
]
