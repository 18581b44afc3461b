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

games as (
    select opener, policy, mode, solution, list({guess: guess, score: score} order by turn) as clues
    from scored
    group by all
),

-- Sorted by their clues, the games that share a position are neighbours. Comparing just those takes
-- little memory, however long the games are.
beside as (
    select
        * exclude (clues, earlier_clues),
        generate_subscripts(clues, 1) as turn,
        unnest(clues) as own,
        unnest(earlier_clues) as other
    from (
        select *, lag(clues) over (partition by opener, policy, mode order by clues) as earlier_clues
        from games
    )
),

forks as (
    select
        opener, policy, mode, solution,
        min(turn) as fork,
        first(own.guess order by turn) as guess,
        first(other.guess order by turn) as other_guess
    from beside
    where own is distinct from other
    group by all
),

-- Up to its fork, a game is its neighbour's, and is checked there.
decisions as materialized (
    select scored.*
    from scored
    inner join forks using (opener, policy, mode, solution)
    where turn >= fork and mode <> 'normal'
),

constrained as (
    select decisions.*, earlier.letters as clue_letters, earlier.score as clue_score
    from decisions
    inner join scored as earlier using (opener, policy, mode, solution)
    where earlier.turn < decisions.turn
)

select opener, policy, mode, solution, turn, guess || ' is not a guess' as fault
from scored
where score is null
union all
select distinct opener, policy, mode, solution, turn, guess || ' is illegal'
from constrained, range(1, internal.word_length() + 1) as tile (place)
where not internal.allows(mode, clue_letters, clue_score, letters, place)
union all
select opener, policy, mode, solution, fork, 'the clues also lead to ' || other_guess
from forks
where guess <> other_guess;
