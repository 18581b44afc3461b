-- What changed between two builds: the rows of `settings`, then words added, removed or reweighted,
-- then the top openers with their ranks in each.
--
-- The ranks are the true ones, in each mode whose best opener both builds have settled. With no such
-- mode they are by information: by any weights that a build has, if `$weighted`.
with compared as (
    select
        word,
        old.weight as old_weight,
        new.weight as new_weight,
        coalesce(new.is_guess, false)::int - coalesce(old.is_guess, false)::int as guess_step,
        coalesce(new.is_solution, false)::int - coalesce(old.is_solution, false)::int as solution_step,
        new.is_solution and old.is_solution and new.weight is distinct from old.weight as reweighted
    from words as new
    full join old_words as old using (word)
),

by_information as (
    select
        *,
        row_number() over (
            partition by is_new
            order by
                internal.rounded(if($weighted, weighted_information, expected_information)) desc,
                if($weighted, coalesce(weight, 0), 0) desc,
                internal.zipf_of(guess) desc,
                guess
        ) as rank
    from (
        select false as is_new, guess, expected_information, weighted_information, weight
        from old_guess_stats
        inner join old_words on word = guess
        union all
        select true, guess, expected_information, weighted_information, weight
        from guess_stats
        inner join words on word = guess
    )
),

by_cost as (
    select
        is_new, opener as guess, mode, avg_guesses,
        if(best_rank = worst_rank, best_rank, null) as rank
    from (
        select false as is_new, * from old_opener_costs
        union all by name
        select true as is_new, * from internal.opener_costs()
    )
    qualify count(distinct is_new) filter (worst_rank = 1) over (partition by mode) = 2
),

ranked as (
    from by_cost
    union all by name
    select is_new, guess, rank from by_information where not exists (from by_cost)
),

top_openers as (
    select
        guess,
        mode,
        max(rank) filter (not is_new) as old_rank,
        max(rank) filter (is_new) as new_rank,
        max(avg_guesses) filter (not is_new) as old_avg_guesses,
        max(avg_guesses) filter (is_new) as new_avg_guesses
    from ranked
    group by guess, mode
    having min(rank) <= $openers
),

word_changes as (
    select
        if(solution_step > 0, 'solution added', 'solution removed') as change,
        word, old_weight, new_weight
    from compared where solution_step <> 0
    union all
    select if(guess_step > 0, 'guess added', 'guess removed'), word, null, null
    from compared where guess_step <> 0
    union all
    select 'weight changed', word, old_weight, new_weight
    from compared where reweighted
),

changes as (
    select 1 as part, * from settings
    union all by name
    select 2 as part, * from word_changes
    union all by name
    select
        3 as part,
        'top opener' as change,
        top_openers.guess as word,
        top_openers.* exclude (guess),
        old.expected_information as old_information,
        new.expected_information as new_information,
        old.weighted_information as old_weighted_information,
        new.weighted_information as new_weighted_information
    from top_openers
    left join old_guess_stats as old using (guess)
    left join guess_stats as new using (guess)
)

select
    change, word, old_rank, new_rank,
    old_information, new_information, old_weighted_information, new_weighted_information,
    mode, old_avg_guesses, new_avg_guesses, old_weight, new_weight,
    subject, option, old_value, new_value
from changes
order by part, change, subject, option, mode <> 'normal', mode, new_rank nulls last, old_rank, word;
