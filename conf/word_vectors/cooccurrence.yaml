# A bit for each word that occurs with this one more often than by chance.
kind: cooccurrence
