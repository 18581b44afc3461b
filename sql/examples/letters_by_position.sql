-- Which letters are commonest in each place of a solution?
with counted as (
    select place, letter, count(*) as solutions
    from (
        select generate_subscripts(letters, 1) as place, unnest(letters) as letter
        from words
        where is_solution
    )
    group by all
)

select place, list(letter || ' ' || solutions order by solutions desc, letter)[:4] as commonest
from counted
group by place
order by place;
