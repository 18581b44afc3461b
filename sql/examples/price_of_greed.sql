-- How many guesses does each greedy policy waste, against the optimum? Needs --with strategies.
select opener, greedy.policy, greedy.total_guesses - optimal.total_guesses as wasted
from strategies as greedy
inner join strategies as optimal using (opener, mode)
where optimal.policy = 'optimal' and greedy.policy <> 'optimal' and opener = 'salet'
order by wasted, greedy.policy;
