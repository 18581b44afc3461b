-- The most informative reply to each score of some openers: one row for each opener and score.
--
-- `replies` has the search's results.
select
    opener::varchar as opener,
    score::bigint as score,
    solution_count::bigint as solution_count,
    guess::varchar as guess,
    expected_information::double as expected_information,
    weighted_information::double as weighted_information
from replies
order by opener, score;
