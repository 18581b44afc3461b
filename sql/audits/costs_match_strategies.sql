-- No strategy that the objective allows may beat its opener's bound, and an optimal one must have
-- the opener's losses and total.
with played as (
    select * replace (if(internal.allows_losses('strategies'), losses, 0) as losses)
    from strategies
    where internal.allows_losses('strategies') or max_guesses <= internal.turns('opener-costs')
)

select opener, mode, policy, played.losses, played.total_guesses, status, costs.losses, lower_bound
from played
inner join opener_costs as costs using (opener, mode)
where (
    costs.losses < played.losses
    or costs.losses = played.losses and lower_bound <= played.total_guesses
) is not true or (
    policy = 'optimal' and status = 'proven'
    and internal.turns('strategies') >= internal.turns('opener-costs')
    and (costs.losses, costs.total_guesses) <> (played.losses, played.total_guesses)
);
