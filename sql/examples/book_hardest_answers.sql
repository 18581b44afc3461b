-- Which answers are hardest, whatever the opener? Needs --with book.
select solution, round(avg(guess_count), 2) as average, min(guess_count) as fewest
from book_games
where mode = 'normal'
group by solution
order by average desc, solution
limit 5;
