-- The baseline's job as one DuckDB query, for five-letter words: the most informative guess.
-- It reads guesses.txt and solutions.txt, and stores nothing.
with guesses as materialized (
    select
        word as guess,
        ascii(word[1]) as g1, ascii(word[2]) as g2, ascii(word[3]) as g3,
        ascii(word[4]) as g4, ascii(word[5]) as g5
    from read_csv('guesses.txt', header = false, columns = {word: 'varchar'})
),

solutions as materialized (
    select
        ascii(word[1]) as s1, ascii(word[2]) as s2, ascii(word[3]) as s3,
        ascii(word[4]) as s4, ascii(word[5]) as s5
    from read_csv('solutions.txt', header = false, columns = {word: 'varchar'})
),

-- The letters that greens leave over. The two stand-ins for a green never match anything.
unmatched as (
    select
        guess,
        if(g1 = s1, -1, g1) as a1, if(g2 = s2, -1, g2) as a2, if(g3 = s3, -1, g3) as a3,
        if(g4 = s4, -1, g4) as a4, if(g5 = s5, -1, g5) as a5,
        if(g1 = s1, -2, s1) as b1, if(g2 = s2, -2, s2) as b2, if(g3 = s3, -2, s3) as b3,
        if(g4 = s4, -2, s4) as b4, if(g5 = s5, -2, s5) as b5
    from guesses, solutions
),

-- A letter is yellow while the solution has more spare copies than the guess has earlier ones.
scores as (
    select
        guess,
        10000 * if(a1 < 0, 2, (a1 in (b2, b3, b4, b5))::int)
        + 1000 * if(a2 < 0, 2, ((a2 = b1)::int + (a2 = b3)::int + (a2 = b4)::int + (a2 = b5)::int
            > (a2 = a1)::int)::int)
        + 100 * if(a3 < 0, 2, ((a3 = b1)::int + (a3 = b2)::int + (a3 = b4)::int + (a3 = b5)::int
            > (a3 = a1)::int + (a3 = a2)::int)::int)
        + 10 * if(a4 < 0, 2, ((a4 = b1)::int + (a4 = b2)::int + (a4 = b3)::int + (a4 = b5)::int
            > (a4 = a1)::int + (a4 = a2)::int + (a4 = a3)::int)::int)
        + if(a5 < 0, 2, ((a5 = b1)::int + (a5 = b2)::int + (a5 = b3)::int + (a5 = b4)::int
            > (a5 = a1)::int + (a5 = a2)::int + (a5 = a3)::int + (a5 = a4)::int)::int) as score
    from unmatched
),

buckets as (
    select guess, count(*) / (select count(*) from solutions) as share
    from scores
    group by guess, score
)

select -sum(share * log2(share)) as bits, guess
from buckets
group by guess
order by bits desc
limit 1;
