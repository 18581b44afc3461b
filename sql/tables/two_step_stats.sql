-- What an opener and the best reply to each of its scores tell together: one row for each opener.
--
-- `replies` has the rows of `second_guesses`, and the chance of each one's score.
with both_steps as (
    select
        opener,
        sum(share * (expected_information - log2(share))) as bits,
        sum(chance * (weighted_information - log2(nullif(chance, 0)))) as weighted_bits
    from (select *, solution_count / internal.solution_count() as share from replies)
    group by opener
)

select
    opener::varchar as opener,
    bits::double as two_step_information,
    weighted_bits::double as weighted_information
from both_steps
order by internal.rounded(weighted_bits) desc, opener;
