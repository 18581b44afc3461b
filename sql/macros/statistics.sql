-- The measures of each guess, from the relation of this name. That has one row for each bucket:
-- guess, solution_count, and weight, which is NULL where the solutions have no weights.
--
-- guess_stats, next_guesses and the audits all take their measures from here.
create macro internal.statistics(bucket_relation) as table
    with totals as (
        select guess, sum(solution_count)::double as all_solutions, sum(weight) as all_weight
        from query_table(bucket_relation)
        group by guess
    ),

    shares as (
        select
            guess,
            solution_count,
            solution_count / all_solutions as share,
            case when all_weight > 0 then weight / all_weight else share end as weighted_share
        from query_table(bucket_relation)
        inner join totals using (guess)
    )

    select
        guess::varchar as guess,
        count(*)::bigint as bucket_count,
        min(solution_count)::bigint as min_bucket,
        avg(solution_count)::double as avg_bucket,
        max(solution_count)::bigint as max_bucket,
        count(*) filter (solution_count = 1)::bigint as singleton_count,
        (sum(solution_count * solution_count) / sum(solution_count))::double as expected_remaining,
        -- abs, not a minus sign, so that a lone bucket gives 0 rather than -0.
        abs(sum(share * log2(share)))::double as expected_information,
        abs(sum(weighted_share * log2(nullif(weighted_share, 0))))::double as weighted_information
    from shares
    group by guess;
