-- Which families of solutions, alike but for one letter, are the largest traps?
with blanked as (
    select word, array_to_string(letters[:place - 1] || ['_'] || letters[place + 1:], '') as family
    from (select word, letters, generate_subscripts(letters, 1) as place from words where is_solution)
)

select family, count(*) as size, string_agg(word, ' ' order by word) as members
from blanked
group by family
order by size desc, family
limit 5;
