-- The decisions in one strategy's games, from the relation of this name, which has a row for each
-- solution and its guesses. Each decision comes just before those that follow from it.
create macro internal.tree(game_relation, deepest) as table
    with asked as (
        select deepest as _deepest
    ),

    turns as materialized (
        select solution, unnest(guesses) as guess, generate_subscripts(guesses, 1) as turn
        from query_table(game_relation)
    ),

    played as materialized (
        select guess, solution, scores.score
        from (select distinct guess, solution from turns)
        inner join scores using (guess, solution)
    ),

    decisions as (
        select
            turn,
            guess,
            string_agg(guess || ':' || pattern(score), ' ') over earlier as clues,
            list(score) over earlier as path
        from turns
        left join played using (guess, solution)
        window earlier as (
            partition by solution order by turn rows between unbounded preceding and 1 preceding
        )
    )

    select
        turn::bigint as turn,
        coalesce(decisions.clues, '') as clues,
        guess,
        count(*)::bigint as candidates
    from decisions, asked
    where _deepest is null or turn <= _deepest
    group by turn, decisions.clues, guess, path
    order by path nulls first;
