defaults:
  - design
  - _self_

query: null    # 'P(a | b)'; several are separated by ;
queries: null  # a file with one on each line

hydra:
  help:
    header: |
      Diagnoses a world and a language without training, and answers queries: query='P(a | b)'.
      Choose them as for simcomp.run; language=none checks a world alone.
