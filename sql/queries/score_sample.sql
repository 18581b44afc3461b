-- A repeatable sample of `scores`, with the letters that the reference scorer needs.
select sampled.*, guessed.letters as guess_letters, solved.letters as solution_letters
from (from scores using sample reservoir(500 rows) repeatable (1)) as sampled
inner join words as guessed on guessed.word = sampled.guess
inner join words as solved on solved.word = sampled.solution;
