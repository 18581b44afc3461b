-- The turns of finished games: how good each guess was (skill) and how kind its score (luck).
--
-- `turns` has them in order, as the class `Turn` describes them. Where no weights count, the
-- weighted figures are the plain ones.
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
    -- With nothing left to learn, or no turn left to use it in, the only skill is to win now.
    -- Where the best guess must be a common word, a rarer one may do better.
    internal.rounded(least(1, if(
        best_weighted_information > 0 and not is_last,
        weighted_information / best_weighted_information,
        coalesce(chance / nullif(best_chance, 0), 0)
    )))::double as skill,
    log2(candidates_before / candidates_after) as gained_information,
    -- The weights may have given this score no chance at all. Its luck then goes by the counts.
    internal.rounded(if(
        score_chance > 0,
        -log2(score_chance) - weighted_information,
        gained_information - expected_information
    )) + 0 as luck,
    weighted_information,
    best_weighted_information
from turns;
