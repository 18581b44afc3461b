"""The style sheets and scripts beside this module, and the charts' colours."""

from importlib.resources import files

GREEN, GREY, ORANGE, BLUE, PURPLE = "#3f9a4e", "#9aa0a6", "#e8820c", "#3b8ed0", "#b266c9"
# For labels in a saved picture. On the page, `page.css` gives them the theme's colour.
INK = "#7d828a"


def asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
