-- Each guess must have one row in each mode asked for, with just the figures that its status has.
with expected as (
    select word as opener, mode
    from words, unnest(internal.asked('$.parameters.opener-costs.modes')::json::varchar[]) as _ (mode)
    where is_guess
),

stakes as (
    select
        sum(internal.stake('opener-costs', weight)) as weight,
        internal.allows_losses('opener-costs') as may_lose
    from words
    where is_solution
)

select opener, mode, any_value(status) as status
from expected
full join opener_costs using (opener, mode), stakes
group by opener, mode
having count(*) <> 1 or count(expected.opener) = 0 or bool_and(
    case status
        when 'proven' then total_guesses = lower_bound
            and abs(avg_guesses - total_guesses / weight) < 1e-9
        when 'bounded' then lower_bound is not null and coalesce(total_guesses, avg_guesses) is null
        when 'impossible' then coalesce(lower_bound, total_guesses, avg_guesses, losses) is null
    end
    and if(status = 'impossible', not may_lose, losses between 0 and if(may_lose, weight, 0))
) is not true;
