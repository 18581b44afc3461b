-- The measures of each guess, from the relation of this name. That has one row for each bucket:
-- guess, solution_count, and weight, which is NULL where the solutions have no weights.
--
-- guess_stats, next_guesses and the audits all take their measures from here.

-- With p = n / total, the sum of p·log2(1/p) is log2(total) less the mean of log2(n). This form
-- needs one pass. A lone bucket is set apart, so that rounding cannot keep it from exactly 0.
create macro internal.information(n) as
    case
        when count(nullif(n, 0)) = 1 then 0
        else greatest(log2(sum(n)) - sum(n * log2(nullif(n, 0))) / sum(n), 0)
    end::double;

create macro internal.statistics(bucket_relation) as table
    select
        guess::varchar as guess,
        count(*)::bigint as bucket_count,
        min(solution_count)::bigint as min_bucket,
        avg(solution_count)::double as avg_bucket,
        max(solution_count)::bigint as max_bucket,
        count(*) filter (solution_count = 1)::bigint as singleton_count,
        (sum(solution_count * solution_count) / sum(solution_count))::double as expected_remaining,
        internal.information(solution_count) as expected_information,
        case
            when sum(weight) > 0 then internal.information(weight)
            else expected_information
        end as weighted_information
    from query_table(bucket_relation)
    group by guess;
