"""What a front end shares with the library: its terms, its options and its way of telling."""

from wordle_pipeline.base.children import start_child, when_let_go
from wordle_pipeline.base.errors import first_few, printable, tellable
from wordle_pipeline.base.files import replacing
from wordle_pipeline.base.loopback import OwnPagesOnly
from wordle_pipeline.base.options import Option, listed, option, options_of, with_parameters
from wordle_pipeline.base.progress import counted, log, notice
from wordle_pipeline.base.text_files import read_file
from wordle_pipeline.base.vocabulary import GRACE_HOURS, KEEP, TURNS, Letters, Policy
from wordle_pipeline.runner.run_options import RunOptions, seconds_in
from wordle_pipeline.scoring.measures import MEASURES
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.sql import literal
from wordle_pipeline.wordlists.read import LOCATIONS, ListOptions
