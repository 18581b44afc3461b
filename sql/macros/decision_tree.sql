-- A stored strategy as one row for each sequence of clues, with the turn, the guess to play and the
-- number of candidates: decision_tree('salet', policy := 'optimal', mode := 'normal', depth := 2).
-- Only builds with strategy_games have it.
create macro decision_tree(first_guess, policy := 'optimal', mode := 'normal', depth := null) as table
    with named as materialized (
        select first_guess as _opener, policy as _policy, mode as _mode
    ),

    chosen as materialized (
        select games.solution, games.guesses
        from named
        inner join strategy_games as games
            on games.opener = internal.spell(_opener) and games.policy = _policy and games.mode = _mode
    )

    from internal.tree('chosen', depth)
    union all by name
    -- Adds no row, but is there to fail: a strategy that is not stored must not look like no tree.
    select null as guess
    from named
    where case
        when (select count(*) from chosen) > 0 then false
        else error(
            'No strategy is stored for ' || concat_ws(', ', _opener, _policy, _mode)
            || '. The table strategies lists those that are.'
        )
    end;
