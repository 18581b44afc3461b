-- An estimate of the rank of each opener in `wanted`, from its own figures and those in `stored`.
--
-- `stored` has all of one mode's openers, as the build knows them. Nothing else counts, so an
-- estimate is the same whichever other openers are wanted.
--
-- Openers that make many buckets of even sizes tend to cost least, which gives each a place. The
-- proven ones whose ranks are still open trade those places so as to stand in their true order.
with evenness as (
    select guess as opener, sum(cbrt(solution_count)) as evenness
    from buckets
    group by guess
),

placed as (
    select
        stored.*,
        rank() over (order by status = 'impossible', round(evenness, 6) desc) as place,
        status = 'proven' and best_rank < worst_rank as is_open
    from stored
    inner join evenness using (opener)
),

traded as (
    select
        opener,
        if(
            is_open,
            (select list(place order by place) from placed where is_open)[
                rank() over (partition by is_open order by losses, lower_bound)
            ],
            place
        ) as place
    from placed
),

-- How many openers stand at each cost or below it.
levels as (
    select
        (losses, lower_bound) as level,
        sum(count(total_guesses)) over (order by losses, lower_bound) as proven,
        sum(count(*)) over (order by losses, lower_bound) as openers
    from stored
    where lower_bound is not null
    group by losses, lower_bound
),

ranges as (
    select
        own.opener,
        1 + coalesce(proven, 0) as best,
        -- If a search has just raised its figure, it is itself among those below that.
        if(status = 'proven', 1 + coalesce(openers, 0) - has_risen::int, null) as worst
    from (
        select
            opener,
            wanted.status,
            (wanted.losses, wanted.lower_bound) as level,
            (stored.losses, stored.lower_bound) < (wanted.losses, wanted.lower_bound) as has_risen
        from wanted
        inner join stored using (opener)
        where wanted.status <> 'impossible'
    ) as own
    asof left join levels on own.level > levels.level
)

select opener, least(greatest(place, best), worst)::bigint as estimated_rank
from ranges
inner join traded using (opener);
