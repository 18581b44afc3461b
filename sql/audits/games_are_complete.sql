-- A strategy must play each solution once, start with its opener, and stop on the solution.
--
-- An opener of several fixed words has spaces between them.
with expected as (
    select opener, policy, mode, words.word as solution
    from (select distinct opener, policy, mode from strategy_games), words
    where words.is_solution
)

select opener, policy, mode, solution, any_value(guesses) as guesses
from expected
full join strategy_games using (opener, policy, mode, solution)
group by opener, policy, mode, solution
having count(*) <> 1
    or count(expected.solution) = 0
    or bool_and(
        guesses[:len(split(opener, ' '))] = split(opener, ' ')[:len(guesses)]
        and list_position(guesses, solution) = len(guesses)
    ) is not true;
