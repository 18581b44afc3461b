-- What an opener and the best reply to each of its scores tell together: one row for each opener.
with second_step as (
    select opener, weighted_avg(expected_information, solution_count) as information
    from second_guesses
    group by opener
)

select
    second_step.opener::varchar as opener,
    (guess_stats.expected_information + second_step.information)::double as two_step_information
from second_step
inner join guess_stats on guess_stats.guess = second_step.opener
order by internal.rounded(two_step_information) desc, opener;
