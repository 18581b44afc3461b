-- Which opener most often wins in three, when played for the fewest guesses? Needs --with book.
select
    opener,
    count(*) filter (guess_count <= 3) as wins,
    round(100 * wins / count(*), 1) as percent
from book_games
where mode = 'normal'
group by opener
order by wins desc, opener
limit 5;
