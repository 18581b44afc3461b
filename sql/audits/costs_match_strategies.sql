-- No strategy that keeps to the limit may beat its opener's bound, and an optimal one must have
-- the opener's total.
with limits as (
    select
        internal.asked('$.parameters.opener-costs.max_guesses')::double as for_costs,
        internal.asked('$.parameters.strategies.max_guesses')::double as for_strategies
)

select opener, mode, policy, played.total_guesses, costs.status, costs.lower_bound
from strategies as played
inner join opener_costs as costs using (opener, mode), limits
where played.max_guesses <= for_costs and (
    (costs.lower_bound <= played.total_guesses) is not true
    or policy = 'optimal' and for_strategies >= for_costs and costs.total_guesses <> played.total_guesses
);
