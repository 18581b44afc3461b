-- The games of a replayed pair must keep to the objective, and add up to its losses and total.
select opener, lost, total, losses, total_guesses
from internal.tree_totals('pair-costs', 'pair_games', 'words')
left join pair_costs on opener = first_guess || ' ' || second_guess
where (total = total_guesses and lost = losses and is_sound) is not true;
