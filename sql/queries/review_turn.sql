-- One turn of a finished game: how good the guess was (skill) and how kind its score (luck).
-- There is no row if the mode did not allow the guess.
with ranked as materialized (
    from next_guesses($clues_before, mode := $mode)
),

best as (
    from ranked
    order by internal.rounded(expected_information) desc, is_candidate desc, guess
    limit 1
),

counts as (
    select
        (select count(*) from candidates($clues_before)) as candidates_before,
        (select count(*) from candidates($clues_after)) as candidates_after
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
from ranked as played, best, counts
where played.guess = $guess;
