-- Each guess for a game of several boards, such as Dordle or Quordle, with its information summed
-- over the unsolved boards. A sure win comes first: board_guesses(['raise:YBBYY', 'raise:BBBBB']).
-- Any weights count, unless weighted := false.
create macro board_guesses(boards, exclude := [], weighted := true) as table
    with asked as materialized (
        select weighted as _weighted
    ),

    typed as materialized (
        select unnest(_boards) as board_clues, generate_subscripts(_boards, 1) as board
        from (select boards as _boards)
    ),

    given as materialized (
        select board, clue.guess, clue.score
        from typed, internal.clues(board_clues) as clue
    ),

    unsolved as materialized (
        select board, count(given.guess) as clue_count
        from typed
        left join given using (board)
        group by board
        having count(*) filter (given.score = repeat('2', internal.word_length())::bigint) = 0
    ),

    fits as (
        select board, solution, count(*) as clues_fitted
        from given
        inner join scores using (guess, score)
        group by board, solution
    ),

    possible as materialized (
        select solution, words.weight
        from (from candidates('', exclude := exclude)) as kept
        inner join words on words.word = kept.solution
    ),

    candidate as materialized (
        select
            board,
            solution,
            weight,
            weight / nullif(sum(weight) over (partition by board), 0) as probability,
            count(*) over (partition by board) = 1 as is_alone
        from unsolved
        cross join possible
        left join fits using (board, solution)
        where coalesce(clues_fitted, 0) = clue_count
    ),

    board_buckets as (
        select board, guess, count(*) as solution_count, sum(weight) as weight
        from candidate
        inner join scores using (solution)
        group by board, guess, scores.score
    ),

    board_information as (
        select
            guess,
            internal.information(solution_count) as bits,
            case when sum(weight) > 0 then internal.information(weight) else bits end as weighted_bits
        from board_buckets
        group by board, guess
    ),

    ranked as (
        select
            guess,
            guess in (select solution from candidate where is_alone) as is_sure_win,
            guess in (select solution from candidate) as is_candidate,
            sum(bits) as expected_information,
            sum(weighted_bits) as weighted_information
        from board_information
        group by guess
        union all by name
        -- Adds no row, but is there to fail: advice that left a board out would look sound.
        select null as guess
        from (select min(board) as empty_board from unsolved anti join candidate using (board))
        where case
            when (select count(*) from unsolved) = 0
                then error('No board is left to solve. Give the clues of one that is unsolved.')
            when empty_board is not null
                then error('No solution fits board ' || empty_board || '. Check its colours.')
            else false
        end
    )

    select ranked.*
    from ranked
    left join (select solution, sum(probability) as wins from candidate group by solution) as own
        on own.solution = ranked.guess
    cross join asked
    order by
        is_sure_win desc,
        internal.rounded(
            case when _weighted then weighted_information else expected_information end
        ) desc,
        is_candidate desc,
        case when _weighted then internal.rounded(wins) end desc,
        internal.zipf_of(guess) desc,
        guess;
