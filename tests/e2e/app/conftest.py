import pytest
from filelock import FileLock
from support.browser import dashboard
from support.processes import WORDLE, run
from support.words import WORDS, write_list

DATASETS = {
    "small": (WORDS, "--with", "all,opener-costs", "--prove", 3),
    "six": (["banana", "bandit", "candle", "handle", "mantle", "simple", "temple"],),
    "hebrew": (["שלומי", "מחברת", "תלמיד", "שולחן", "משפחה"],),
    "german": (["größe", "küche", "schön", "zwölf", "qxzzy"],),
    "weighted": ([f"{first}ills {n}" for n, first in enumerate("bfghkmpt", 1)],),
}


@pytest.fixture(scope="session")
def datasets(tmp_path_factory, everything_folder):
    folder = everything_folder.with_name("dashboard")
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            for name, (words, *flags) in DATASETS.items():
                listed = write_list(tmp_path_factory.mktemp(name) / "words.txt", words)
                place = ["--name", name, "--artifacts", folder]
                run(WORDLE, "build", "--direct", "--solutions", listed, *place, *flags).ok()
            (folder / "original").symlink_to(everything_folder / "original")
    return folder


# Playwright keeps an event loop running, which must be gone before other modules' tests start.
@pytest.fixture(scope="module")
def running_site(datasets, tmp_path_factory):
    with dashboard(datasets, tmp_path_factory.mktemp("dashboard") / "log") as site:
        yield site


@pytest.fixture
def site(running_site):
    yield running_site
    for context in running_site.browser.contexts:
        for page in context.pages:
            page.close()
