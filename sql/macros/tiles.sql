-- A score as coloured squares: tiles(100) is ⬛⬛🟨⬛⬛.
create macro tiles(marks) as
    translate(pattern(marks), 'BYG', '⬛🟨🟩');
