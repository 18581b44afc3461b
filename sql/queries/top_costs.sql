-- The ten best openers, as a build reports them: in normal mode if it has that.
select opener, mode, status, total_guesses, avg_guesses, best_rank, worst_rank, losses
from opener_costs
where mode = (select mode from opener_costs order by mode <> 'normal', mode limit 1)
order by status <> 'proven', losses nulls last, lower_bound, opener
limit 10;
