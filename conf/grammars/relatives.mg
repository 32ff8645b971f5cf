# English relative clauses, with the words of relative_clauses.pcfg. relatives.train has the counts.
start C

# A clause. Its subject moves to T for case (k). In a relative clause, "who" moves to the front.
ε :: =T C
ε :: =T +wh R
ε :: =v +k T

# The verb moves up to v, which takes the subject.
ε :: =>V =D v
met :: =D +k V
attacked :: =D +k V
disliked :: =D +k V
sent :: =p_to =D +k V
hoped :: =p_for V

# A preposition gives case to its object, and moves up to p.
to :: =D +k P_to
for :: =D +k P_for
ε :: =>P_to p_to
ε :: =>P_for p_for

I :: D -k
John :: D -k
who :: D -k -wh
the :: =Num D -k
a :: =Num D -k
ε :: =N Num

editor :: N
photographer :: N
reporter :: N
senator :: N
story :: N
good :: A

# Adjectives adjoin to the left of a noun, and relative clauses to the right of its number phrase.
A >> N
Num << R
