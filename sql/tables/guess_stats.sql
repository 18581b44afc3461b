-- How well each guess splits the solutions: one row for each guess.
select
    measured.guess,
    words.is_solution,
    measured.* exclude (guess)
from internal.statistics('weighted_buckets') as measured
inner join words on words.word = measured.guess
order by measured.guess;
