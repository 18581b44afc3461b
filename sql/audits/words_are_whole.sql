-- Each word must be in a list and have its letters, and a weight just if it is a weighted solution.
from words
where (
    (is_guess or is_solution) and is_guess is not null and is_solution is not null
    and len(letters) = internal.word_length()
    and list_aggregate(letters, 'string_agg', '') = word
    and case
        when is_solution and internal.is_weighted() then weight >= 0 and isfinite(weight)
        else weight is null
    end
) is not true;
