-- The turns of finished games: how good each guess was (skill) and how kind its score (luck).
--
-- `turns` has them in order, each with its guess's expected bits and the best legal guess's.
select
    turn::bigint as turn,
    guess,
    translate(pattern, 'BYG', '012')::bigint as score,
    pattern,
    candidates_before::bigint as candidates_before,
    candidates_after::bigint as candidates_after,
    expected_information,
    best_guess,
    best_information,
    -- With nothing left to learn, the only skill is to play a candidate.
    if(
        best_information > 0,
        internal.rounded(expected_information / best_information),
        is_candidate::int
    )::double as skill,
    log2(candidates_before / candidates_after) as gained_information,
    internal.rounded(gained_information - expected_information) + 0 as luck
from turns;
