-- Rows of `moves` with their costs, in the order of `best`.
--
-- `best` has each guess's place, losses and total, and the weight of all the candidates.
select
    moves.*,
    total::bigint as total_guesses,
    (total / weight)::double as avg_guesses,
    losses::bigint as losses,
    ((weight - losses) / weight)::double as win_chance
from best
inner join moves using (guess)
order by place;
