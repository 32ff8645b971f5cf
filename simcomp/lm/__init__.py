"""Pretrained causal language models, as models that give a row for each word.

A *piece* is one of the model's own tokens, and a *word* is what stands between spaces.

    folder       a name or a path → the folder of the model's files, downloaded if need be
    loading      that folder → the network and its tokeniser, or a refusal
    pieces       words → pieces
    windows      a text's pieces → windows that fit the model
    batches      windows → the network's inputs, with shared prefixes given once
    logits       those inputs → the network's scores for the next piece, a few rows at a time
    onednn       a faster route for the network's matrix products
    prediction   those scores → the log probabilities and the entropy that the measures need
    model        those → the measures of each word

`simcomp.load_lm` is the way in. This module, `measures`, `settings` and `folder` load neither torch
nor transformers.
"""
