-- The least that each opener could cost, going by its buckets: it takes a turn from each solution,
-- and then a bucket of n takes at least 2n - 1 more, or none if it is all green.
select guess, (3 * internal.solution_count() - bucket_count - is_solution::int)::bigint as floor
from guess_stats;
