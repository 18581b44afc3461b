-- No greedy strategy whose games are as short may need fewer guesses than the optimal one.
select opener, mode, optimal.total_guesses, greedy.policy as beaten_by
from strategies as optimal
inner join strategies as greedy using (opener, mode)
where optimal.policy = 'optimal'
    and greedy.max_guesses <= optimal.max_guesses
    and greedy.total_guesses < optimal.total_guesses;
