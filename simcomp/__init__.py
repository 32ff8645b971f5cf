"""A laboratory for models of word-by-word sentence comprehension."""
