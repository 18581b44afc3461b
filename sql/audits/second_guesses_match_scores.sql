-- Each of an opener's scores must have one reply, with the information that `scores` gives it.
with first_turn as materialized (
    select guess as opener, solution, score
    from scores
    where guess in (select opener from second_guesses)
),

replies as materialized (
    select opener, score, solution, second_guesses.guess
    from first_turn
    left join second_guesses using (opener, score)
),

second_turn as materialized (
    from scores
    semi join replies using (guess, solution)
),

split as materialized (
    select
        replies.opener || ':' || replies.score as guess,
        count(*) as solution_count,
        sum(internal.counted_weight('second-guesses', words.weight)) as weight
    from replies
    left join second_turn using (guess, solution)
    left join words on words.word = replies.solution
    group by replies.opener, replies.score, second_turn.score
)

select measured.guess as clue, stored.guess, stored.expected_information
from internal.statistics('split') as measured
full join second_guesses as stored on stored.opener || ':' || stored.score = measured.guess
where (
    abs(stored.expected_information - measured.expected_information) < 1e-9
    and internal.agrees(
        'second-guesses', 'weighted_information',
        stored.weighted_information, measured.weighted_information
    )
    and stored.solution_count = round(measured.avg_bucket * measured.bucket_count)
) is not true;
