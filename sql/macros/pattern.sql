-- A score as text, with B for grey, Y for yellow and G for green: pattern(100) is BBYBB.
create macro pattern(marks) as
    translate(lpad(to_score(marks)::varchar, internal.word_length(), '0'), '012', 'BYG');
