-- For the audits: what the games in a relation add up to, under a step's objective.
--
-- A tree is sound if it loses no game where none may be lost.
create macro internal.tree_totals(step, game_relation, word_relation) as table
    with games as (
        select
            opener, mode,
            internal.stake(step, words.weight) as weight,
            internal.counted(step, guesses) as counted,
            len(guesses) > internal.turns(step) as is_lost
        from query_table(game_relation)
        left join query_table(word_relation) as words on words.word = solution
    )

    select
        opener, mode,
        sum(weight * counted) as total,
        sum(if(is_lost, weight, 0)) as lost,
        internal.allows_losses(step) or not bool_or(is_lost) as is_sound
    from games
    group by opener, mode;
