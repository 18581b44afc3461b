-- An opener's bound must lie between the least and the most that its buckets could cost.
--
-- The opener wins one game at most, and the next guess one in each other bucket: at best the
-- heaviest. The rest take three guesses, or count as two if there is only one turn.
-- Guessing a bucket's n words one by one takes at most n turns. So where the turns allow that, a tree
-- exists that loses nothing and costs no more; and where they do not, no game counts for more than n.
with stakes as (
    select word, internal.stake('opener-costs', weight) as weight
    from words
    where is_solution
),

heaviest as (
    select
        row_number() over descending as bucket_count,
        sum(weight) over descending as leading_weight,
        sum(weight) over () as all_weight,
        max(weight) over () as top_weight
    from stakes
    window descending as (order by weight desc, word)
),

sized as (
    select
        guess as opener,
        count(*) as bucket_count,
        coalesce(sum(if(n <= turns, n * (n + 1) / 2, n * n)), 0) as most_later,
        coalesce(bool_and(n <= turns), true) as surely_fits
    from (
        select
            guess,
            if(score = repeat('2', internal.word_length())::bigint, null, solution_count) as n,
            internal.turns('opener-costs') - 1 as turns
        from buckets
    )
    group by guess
),

possible as (
    select
        opener,
        if(internal.turns('opener-costs') = 1, 2 * all_weight, 3 * all_weight - leading_weight)
            - coalesce(own.weight, 0) as least,
        all_weight + top_weight * most_later as most,
        surely_fits
    from sized
    inner join heaviest using (bucket_count)
    left join stakes as own on own.word = opener
)

select opener, mode, status, losses, lower_bound, least, most
from opener_costs
left join possible using (opener)
where case status
    when 'impossible' then not surely_fits
    when 'proven' then lower_bound between least and most and (losses = 0 or not surely_fits)
    else (lower_bound >= least or losses > 0)
        and (losses = 0 and lower_bound <= most or not surely_fits)
end is not true;
