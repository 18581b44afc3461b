-- An opener's bound must lie between the least and the most that its buckets could cost.
--
-- After the opener, a bucket of n takes at least 2n - 1 guesses, or none if it is all green.
-- Guessing its words one by one takes at most n turns. So where the turns allow that, a tree exists
-- and costs no more; and where they do not, no tree uses more than n turns for any of its words.
with limits as (
    select internal.asked('$.parameters.opener-costs.max_guesses')::double - 1 as turns
),

possible as (
    select
        guess as opener,
        internal.solution_count() + coalesce(sum(2 * n - 1), 0) as least,
        internal.solution_count() + coalesce(sum(if(n <= turns, n * (n + 1) / 2, n * n)), 0) as most,
        coalesce(bool_and(n <= turns), true) as surely_fits
    from (
        select guess, if(score = repeat('2', internal.word_length())::bigint, null, solution_count) as n
        from buckets
    ), limits
    group by guess
)

select opener, mode, status, lower_bound, least, most
from opener_costs
left join possible using (opener)
where case status
    when 'impossible' then not surely_fits
    when 'proven' then lower_bound between least and most
    else lower_bound >= least and (lower_bound <= most or not surely_fits)
end is not true;
