-- A tree of a stricter mode is legal in a looser one, so the looser mode can never cost more.
select opener, looser.mode, looser.lower_bound, stricter.mode, stricter.total_guesses
from opener_costs as looser
inner join opener_costs as stricter using (opener)
where (looser.mode, stricter.mode) in (('normal', 'hard'), ('normal', 'strict'), ('hard', 'strict'))
    and stricter.status = 'proven'
    and (
        looser.losses < stricter.losses
        or looser.losses = stricter.losses and looser.lower_bound <= stricter.total_guesses
    ) is not true;
