-- The ten best openers, as a build reports them: in normal mode if it has that.
select opener, mode, status, total_guesses, avg_guesses, best_rank, worst_rank, losses, rank
from opener_costs
where mode = (select mode from opener_costs order by mode <> 'normal', mode limit 1)
order by
    status <> 'proven',
    losses nulls last,
    lower_bound,
    if($weighted, internal.weight_of(opener), 0) desc,
    internal.zipf_of(opener) desc,
    opener
limit 10;
