-- Each opener with replies must have one row: its own bits, plus its replies' on average.
with first_turn as materialized (
    select guess as opener, score, sum(internal.counted_weight('second-guesses', weight)) as weight
    from scores
    left join words on words.word = scores.solution
    where guess in (select opener from second_guesses)
    group by all
),

replies as (
    select
        *,
        solution_count / internal.solution_count() as share,
        weight / sum(weight) over (partition by opener) as chance
    from second_guesses
    left join first_turn using (opener, score)
),

expected as (
    select
        opener,
        sum(share * (expected_information - log2(share))) as bits,
        sum(chance * (weighted_information - log2(nullif(chance, 0)))) as weighted_bits
    from replies
    group by opener
)

select opener, any_value(two_step_information) as stored, any_value(bits) as expected
from expected
full join two_step_stats using (opener)
group by opener
having count(*) <> 1 or bool_and(
    abs(two_step_information - bits) < 1e-9
    and internal.agrees('second-guesses', 'weighted_information', weighted_information, weighted_bits)
) is not true;
