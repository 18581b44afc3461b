"""The charts' colours. Each stands out on both a light page and a dark one."""

GREEN, GREY, ORANGE, BLUE, PURPLE = "#3f9a4e", "#9aa0a6", "#e8820c", "#3b8ed0", "#b266c9"
# For labels in a saved picture. On the page, `page.css` gives them the theme's colour.
INK = "#7d828a"
