-- What each turn costs in the average game: a row for each opener and turn, and one for all openers.
--
-- `turns` has the rows of exact reviews. A game that is over by some turn loses nothing in it. A turn
-- with no price counts as the average of those that have one, so with none the result is NULL. So it
-- is if one gave up a sure win where no loss is allowed, since that is beyond any price.
with marked as (
    select *, arg_min(guess, turn) over (partition by game) as opener from turns
),

per_turn as (
    select
        opener,
        turn,
        count(*) as played,
        count(*) - count(guesses_lost) as unpriced,
        bool_or(optimal_guess is not null and guesses_lost is null) as is_beyond_price,
        avg(guesses_lost) as guesses_lost,
        avg(best_win_chance - win_chance) as chance_lost
    from marked
    where turn <= $limit
    group by turn, rollup (opener)
),

shares as (
    select *, played / max(played) over (partition by opener) as share_of_games from per_turn
)

select
    opener,
    turn,
    unpriced,
    if(is_beyond_price, null, guesses_lost * share_of_games) as guesses_lost,
    chance_lost * share_of_games as chance_lost
from shares;
