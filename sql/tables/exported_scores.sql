-- `scores` in an export. The solutions would be half of the file, so a view puts them back.
--
-- A pair's number counts up from row to row, and so takes no space. Its solution follows from it.
create table internal.solutions as
    select word as solution, (row_number() over (order by word) - 1)::integer as solution_number
    from words
    where is_solution;

create table internal.scores (guess varchar, pair_number bigint, score bigint);

create view scores as
    select guess, solution, score
    from internal.scores
    inner join internal.solutions
        on solution_number = (pair_number % internal.solution_count())::integer;
