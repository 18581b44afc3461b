-- No greedy strategy may beat the optimal one: by losing less, where losses are allowed, or else by
-- needing fewer guesses in games that are as short.
select opener, mode, optimal.total_guesses, greedy.policy as beaten_by
from strategies as optimal
inner join strategies as greedy using (opener, mode)
where optimal.policy = 'optimal'
    and if(
        internal.allows_losses('strategies'),
        (greedy.losses, greedy.total_guesses) < (optimal.losses, optimal.total_guesses),
        greedy.max_guesses <= optimal.max_guesses and greedy.total_guesses < optimal.total_guesses
    );
