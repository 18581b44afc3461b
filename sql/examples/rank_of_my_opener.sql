-- How do some popular openers rank?
select
    guess,
    row_number() over (order by expected_information desc, guess) as rank,
    round(expected_information, 4) as bits
from guess_stats
qualify guess in ('adieu', 'audio', 'crane', 'stare')
order by rank;
