-- Each opener with replies must have one row: its own bits, plus its replies' on average.
with expected as (
    select
        opener,
        sum(share * (expected_information - log2(share))) as information
    from (select *, solution_count / internal.solution_count() as share from second_guesses)
    group by opener
)

select opener, any_value(two_step_information) as stored, any_value(information) as expected
from expected
full join two_step_stats using (opener)
group by opener
having count(*) <> 1 or bool_and(abs(two_step_information - information) < 1e-9) is not true;
