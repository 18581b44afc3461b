-- How do my own games compare with the book's? Needs --with book, and a file with one won game a row.
with games as (
    select game, string_split(lower(guesses), ' ') as guesses
    from read_csv('sql/examples/my_games.csv')
),

mine as (
    select game, guesses[1] as opener, guesses[-1] as solution, len(guesses) as my_count
    from games
)

select game, mine.opener, mine.solution, my_count, guess_count as book_count
from mine
-- A game keeps its row, with no count, if the book lacks its opener or its solution.
left join book_games as played
    on played.opener = mine.opener and played.solution = mine.solution and mode = 'normal'
order by game;
