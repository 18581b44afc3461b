-- Which solutions fit a friend's shared squares? Each row must be some guess's score.
with shared as (
    select distinct to_score(squares) as score
    from unnest(['🟨🟩🟨🟨🟨', '🟩🟩🟨🟨⬛', '🟩🟩🟩🟩⬛']) as pasted (squares)
),

fitting as (
    select solution
    from scores
    semi join shared using (score)
    group by solution
    having count(distinct score) = (select count(*) from shared)
)

select count(*) as solutions, list(solution order by solution)[:8] as first_few
from fitting;
