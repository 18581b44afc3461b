-- A weight as a search counts it: scaled and rounded, but never to zero from above it.
create macro internal.whole_weight(weight, scale) as
    greatest(floor(weight * scale + 0.5), (weight > 0)::int)::bigint;
