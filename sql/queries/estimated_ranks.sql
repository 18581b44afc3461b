-- The rows of `costs`, which has all of one mode's openers, each with an estimate of its rank.
--
-- Openers that make many buckets of even sizes tend to cost least. The proven ones whose ranks are
-- still open trade those places so as to stand in their true order, and none leaves its range.
with evenness as (
    select guess as opener, sum(cbrt(solution_count)) as evenness
    from buckets
    group by guess
),

placed as (
    select
        costs.*,
        rank() over (order by status = 'impossible', round(evenness, 6) desc) as place,
        status = 'proven' and best_rank < worst_rank as is_open
    from costs
    inner join evenness using (opener)
),

traded as (
    select
        *,
        (select list(place order by place) from placed where is_open)[
            rank() over (partition by is_open order by losses, lower_bound)
        ] as traded_place
    from placed
)

select
    * exclude (place, is_open, traded_place),
    case when status <> 'impossible' then
        least(greatest(if(is_open, traded_place, place), best_rank), worst_rank)
    end::bigint as estimated_rank
from traded;
