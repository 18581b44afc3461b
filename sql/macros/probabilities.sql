-- Each candidate with its probability, likeliest first: probabilities('raise:YBBYY').
-- Candidates are equally likely where they have no weights, or only zeros.
create macro probabilities(clues, exclude := []) as table
    select
        candidate.solution,
        case
            when sum(words.weight) over () > 0 then words.weight / sum(words.weight) over ()
            else 1 / count(*) over ()
        end::double as probability
    from candidates(clues, exclude := exclude) as candidate
    inner join words on words.word = candidate.solution
    order by probability desc, candidate.solution;
