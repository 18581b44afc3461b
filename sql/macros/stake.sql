-- For the audits: how a step's objective counts a solution of some weight, and a game of some length.
create macro internal.option(step, option_name) as
    internal.asked('$.parameters.' || step || '.' || option_name);

create macro internal.turns(step) as internal.option(step, 'max_guesses')::double;

create macro internal.allows_losses(step) as
    coalesce(internal.option(step, 'allow_losses')::boolean, false);

create macro internal.stake(step, weight) as
    case
        when internal.option(step, 'weighted')::boolean
            then internal.whole_weight(weight, internal.option(step, 'weight_scale')::double)
        else 1
    end::bigint;

create macro internal.counted(step, guesses) as
    case
        when internal.allows_losses(step) then least(len(guesses), internal.turns(step) + 1)
        else len(guesses)
    end::bigint;

-- A solution's weight as listed if the step counts weights, and otherwise 1.
create macro internal.counted_weight(step, weight) as
    case when internal.option(step, 'weighted')::boolean then weight else 1 end::double;
