-- The book must have a tree for just the openers that were asked for, each with the losses and total
-- that opener_costs has proven. Only a book that a budget has cut short may lack some.
with asked as (
    select
        internal.option('book', 'prove')::bigint as best,
        internal.option('book', 'openers')::json::varchar[] as named,
        internal.option('book', 'modes')::json::varchar[] as modes,
        list_contains(internal.asked('$.unfinished')::json::varchar[], 'book') as is_unfinished
),

wanted as (
    select opener, mode, losses, total_guesses
    from opener_costs, asked
    where status <> 'impossible'
        and list_contains(modes, mode)
        and (best = 0 or best_rank <= best or list_contains(named, opener))
),

trees as (
    select
        opener, mode,
        any_value(losses) filter (clues = '') as tree_losses,
        any_value(total_guesses) filter (clues = '') as tree_total,
        true as has_tree
    from book
    group by opener, mode
),

played as (
    select distinct opener, mode, true as has_games from book_games
)

select opener, mode, tree_losses, tree_total, losses, total_guesses
from wanted
full join trees using (opener, mode)
full join played using (opener, mode), asked
where case
    when has_tree or has_games
        then (has_games and tree_losses = losses and tree_total = total_guesses) is not true
    else not is_unfinished
end;
