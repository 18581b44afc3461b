-- Which opener would have done best on the real answers? Needs --with book, and a file with one a line.
with past as (
    select lower(trim(answer)) as solution
    from read_csv('sql/examples/past_answers.txt', header = false, names = ['answer'])
)

-- `games` leaves out any answer that is not among the dataset's solutions.
select opener, count(*) as games, round(avg(guess_count), 4) as average
from past
inner join book_games using (solution)
where mode = 'normal'
group by opener
order by average, opener
limit 5;
