-- Playing every solution by the book, against `scores`, must reach just the positions that the book
-- has, add up to their figures, and take the guesses that book_games says.
--
-- The parameters are a row of queries/book_parts.sql.
with recursive positions as materialized (
    from book where mode = $1 and opener between $2 and $3
),

stored_games as (
    from book_games where mode = $1 and opener between $2 and $3
),

-- A row for each game and turn. Where the book has no move, `guess` is NULL and the game leaves it.
turns as (
    select opener, word as solution, 1 as turn, '' as clues, opener as guess
    from (select distinct opener from positions), words
    where is_solution
    union all
    select played.opener, played.solution, played.turn + 1, played.clues, positions.guess
    from (
        select
            opener, solution, turn,
            translate(lpad(score::varchar, internal.word_length(), '0'), '012', 'BYG') as pattern,
            ltrim(turns.clues || ' ' || guess || ':' || pattern) as clues
        from turns
        -- In a recursion, DuckDB would hold all of `scores` in memory for a plain join. This filter
        -- is one that it cannot rewrite, so it only scans them.
        inner join (
            from scores
            where (hash(guess, solution) in (select hash(guess, solution) from turns)) is true
        ) using (guess, solution)
        where guess <> solution
    ) as played
    left join positions
        on positions.opener = played.opener
        and positions.clues = played.clues
        and played.turn < internal.turns('book')
),

-- A game ends when it is won, or in the turn after it leaves the book: with its one candidate if
-- there is time, and otherwise as a loss. One that has no count has met a word that is no guess.
games as materialized (
    select
        opener, solution,
        max(turn) filter (guess = solution or guess is null) as guess_count,
        guess_count > internal.turns('book') as is_lost
    from turns
    group by opener, solution
),

stakes as (
    select word as solution, internal.stake('book', weight) as stake
    from words
    where is_solution
),

reached as (
    select
        opener, clues, turn,
        any_value(guess) as guess,
        count(*) as candidate_count,
        sum(stake * (guess_count - turn + 1)) as total_guesses,
        total_guesses / nullif(sum(stake), 0) as avg_guesses,
        sum(if(is_lost, stake, 0)) as losses
    from turns
    inner join games using (opener, solution)
    inner join stakes using (solution)
    where turn <= internal.turns('book')
    group by opener, clues, turn
    having turn = 1 or count(*) > 1
)

select opener, $1 as mode, 'the position after ' || clues as fault
from positions
full join reached using (opener, clues)
group by opener, clues
having count(*) > 1 or bool_and(
    positions.turn = reached.turn
    and positions.guess = reached.guess
    and positions.candidate_count = reached.candidate_count
    and positions.total_guesses = reached.total_guesses
    and positions.losses = reached.losses
    and internal.rounded(positions.avg_guesses)
        is not distinct from internal.rounded(reached.avg_guesses)
) is not true
union all
select opener, $1, 'the game of ' || solution
from stored_games
full join games using (opener, solution)
group by opener, solution
having count(*) > 1 or bool_and(
    stored_games.guess_count = games.guess_count
    and (internal.allows_losses('book') or not is_lost)
) is not true;
