-- Each guess must have one row in each mode asked for, with just the figures that its status has.
with expected as (
    select word as opener, mode
    from words, unnest(internal.asked('$.parameters.opener-costs.modes')::json::varchar[]) as _ (mode)
    where is_guess
)

select opener, mode, any_value(status) as status
from expected
full join opener_costs using (opener, mode)
group by opener, mode
having count(*) <> 1 or count(expected.opener) = 0 or bool_and(
    case status
        when 'proven' then total_guesses = lower_bound
            and abs(avg_guesses - total_guesses / internal.solution_count()) < 1e-9
        when 'bounded' then lower_bound is not null and coalesce(total_guesses, avg_guesses) is null
        when 'impossible' then coalesce(lower_bound, total_guesses, avg_guesses) is null
    end
) is not true;
