-- Each game must replay against `scores`: every guess is legal in its mode, and the same clues
-- always lead to the same next guess.
with turns as (
    select
        opener, policy, mode, solution,
        unnest(guesses) as guess,
        generate_subscripts(guesses, 1) as turn
    from strategy_games
),

played as materialized (
    from scores
    semi join turns using (guess, solution)
),

scored as (
    select turns.*, words.letters, played.score
    from turns
    left join played using (guess, solution)
    left join words on words.word = turns.guess
),

decisions as (
    select
        *,
        string_agg(guess || ':' || score, ' ') over (
            partition by opener, policy, mode, solution
            order by turn
            rows between unbounded preceding and 1 preceding
        ) as clues
    from scored
),

constrained as (
    select distinct
        later.opener, later.policy, later.mode, later.clues, later.guess, later.letters,
        earlier.letters as clue_letters,
        earlier.score as clue_score
    from decisions as later
    inner join scored as earlier using (opener, policy, mode, solution)
    where earlier.turn < later.turn and later.mode <> 'normal'
)

select opener, policy, mode, clues, guess || ' is not a guess' as fault
from decisions
where score is null
union all
select distinct opener, policy, mode, clues, guess || ' is illegal'
from constrained, range(1, internal.word_length() + 1) as tile (place)
where not internal.allows(mode, clue_letters, clue_score, letters, place)
union all
select opener, policy, mode, clues, 'leads to ' || string_agg(distinct guess, ' and ')
from decisions
group by opener, policy, mode, clues
having count(distinct guess) > 1;
