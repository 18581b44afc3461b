-- The games of a replayed opener must keep to the objective, and add up to its losses and total.
select opener, mode, lost, total, losses, total_guesses
from internal.tree_totals('opener-costs', 'opener_games', 'words')
left join opener_costs using (opener, mode)
where (total = total_guesses and lost = losses and is_sound) is not true;
