-- What changed between two builds: words added, removed or reweighted, then the top openers'
-- ranks and bits in each. A rank is NULL where a build lacks the word. If `$weighted`, each build's
-- ranks go by any weights that it has.
with compared as (
    select
        word,
        coalesce(new.is_guess, false)::int - coalesce(old.is_guess, false)::int as guess_step,
        coalesce(new.is_solution, false)::int - coalesce(old.is_solution, false)::int as solution_step,
        new.is_solution and old.is_solution and new.weight is distinct from old.weight as reweighted
    from words as new
    full join old_words as old using (word)
),

ranked as (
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

changes as (
    select if(solution_step > 0, 'solution added', 'solution removed') as change, word
    from compared where solution_step <> 0
    union all
    select if(guess_step > 0, 'guess added', 'guess removed'), word
    from compared where guess_step <> 0
    union all
    select 'weight changed', word
    from compared where reweighted
    union all by name
    select
        'top opener' as change,
        guess as word,
        max(rank) filter (not is_new) as old_rank,
        max(rank) filter (is_new) as new_rank,
        max(expected_information) filter (not is_new) as old_information,
        max(expected_information) filter (is_new) as new_information,
        max(weighted_information) filter (not is_new) as old_weighted_information,
        max(weighted_information) filter (is_new) as new_weighted_information
    from ranked
    group by guess
    having min(rank) <= $openers
)

from changes
order by change = 'top opener', change, new_rank nulls last, old_rank, word;
