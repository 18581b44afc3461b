-- One turn of a finished game: how good the guess was (skill) and how kind its score (luck).
-- `moves` has the measures of each legal guess, so there is no row if the guess was illegal.
with best as (
    from moves
    order by internal.rounded(expected_information) desc, is_candidate desc, guess
    limit 1
),

counts as (
    select $before::bigint as candidates_before, $after::bigint as candidates_after
)

select
    $turn::bigint as turn,
    played.guess,
    to_score($pattern) as score,
    $pattern as pattern,
    candidates_before,
    candidates_after,
    played.expected_information,
    best.guess as best_guess,
    best.expected_information as best_information,
    -- With nothing left to learn, the only skill is to play a candidate.
    if(
        best.expected_information > 0,
        internal.rounded(played.expected_information / best.expected_information),
        played.is_candidate::int
    )::double as skill,
    log2(candidates_before / candidates_after) as gained_information,
    internal.rounded(gained_information - played.expected_information) + 0 as luck
from moves as played, best, counts
where played.guess = $guess;
