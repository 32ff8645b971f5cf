# The atoms are those of the vector file. Nothing is known to be possible or impossible.
kind: none
