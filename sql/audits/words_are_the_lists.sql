-- The words must be exactly the lists that were read, each word once.
with listed as (
    select 'guesses' as list, word from words where is_guess
    union all
    select 'solutions', word from words where is_solution
),

found as (
    select list, count(*) as count, sha256(string_agg(word || chr(10), '' order by word)) as sha256
    from listed
    group by list
)

select list, found.count
from unnest(['guesses', 'solutions']) as expected (list)
left join found using (list)
where (
    found.count = internal.asked('$.inputs.' || list || '.count')::bigint
    and found.sha256 = internal.asked('$.inputs.' || list || '.sha256')
) is not true
union all
select word, count(*)
from words
group by word
having count(*) > 1;
