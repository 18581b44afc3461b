-- The optimal move after some clues, with its figures from there on:
-- best_move('salet:BBBBB', mode := 'normal'). It comes from book, and needs none if one or two
-- candidates are left. Where the book does not know, there is no row.
create macro best_move(clues, mode := 'normal') as table
    with given as materialized (
        from internal.clues(clues)
    ),

    typed as (
        select
            unnest(internal.items(_all)) as _item,
            generate_subscripts(internal.items(_all), 1) as _place,
            _all
        from (select internal.joined(clues) as _all)
    ),

    spelt as (
        select
            _place,
            internal.spell(split_part(_item, ':', 1)) as _guess,
            internal.digits(split_part(_item, ':', 2), beside := _all) as _digits
        from typed
    ),

    -- The game so far, as the book would write it.
    written as (
        select
            arg_min(_guess, _place) as _opener,
            string_agg(internal.clue(_guess, _digits), ' ' order by _place) as _clues,
            count(*) as _clue_count
        from spelt
    ),

    -- The filter is there to fail. It makes sure that the mode and the clues are checked.
    game as materialized (
        select *, internal.turn_limit() - _clue_count as _turns
        from written, (select mode as _mode), (select count(*) as _distinct_clues from given)
        where internal.known_mode(_mode) and _distinct_clues >= 0
    ),

    listed as materialized (
        select guess, candidate_count, total_guesses, avg_guesses, losses
        from game
        inner join internal.book() as book
            on book.opener = _opener and book.mode = _mode and book.clues = _clues
    ),

    -- Any opener may have a tree, but only one that is proven the best is an optimal move.
    opening as (
        select opener, internal.solution_count(), total_guesses, avg_guesses, losses
        from game
        inner join internal.opener_costs() as costs on costs.mode = _mode
        where _clue_count = 0 and rank = 1
    ),

    unlisted as materialized (
        from game where _turns > 0 and (select count(*) from listed) = 0
    ),

    fitting as (
        select scores.solution, _turns
        from unlisted, given
        inner join scores on given.guess = scores.guess and given.score = scores.score
        group by scores.solution, _turns, _distinct_clues
        -- A game that has been won has no next move.
        having count(*) = _distinct_clues and not bool_or(given.guess = scores.solution)
        union all
        select word, _turns from unlisted, words where _clue_count = 0 and is_solution
    ),

    few as (
        select
            word,
            _turns,
            internal.counted_as(weight) as stake,
            count(*) over () as candidate_count,
            sum(stake) over () as both_stakes
        from fitting
        inner join words on words.word = solution
        qualify candidate_count <= 2 and bool_and(is_guess) over ()
    ),

    -- With two candidates, nothing beats playing the likelier and then the other.
    known as (
        from listed
        union all
        from opening
        union all
        select
            word,
            candidate_count,
            2 * both_stakes - stake,
            (2 * both_stakes - stake) / nullif(both_stakes, 0),
            case when _turns = 1 then both_stakes - stake else 0 end
        from few
    )

    select
        guess,
        candidate_count::bigint as candidate_count,
        total_guesses::bigint as total_guesses,
        avg_guesses::double as avg_guesses,
        losses::bigint as losses
    from known
    inner join words on words.word = guess
    left join internal.word_frequencies() as frequencies on frequencies.word = guess
    order by case when is_solution then internal.counted_as(weight) end desc, zipf desc, guess
    limit 1;
