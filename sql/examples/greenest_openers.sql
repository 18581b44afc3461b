-- Which openers show the most greens, on average?
select
    guess,
    round(weighted_avg(length(translate(score::varchar, '01', '')), solution_count), 4) as greens
from buckets
group by guess
order by greens desc, guess
limit 3;
