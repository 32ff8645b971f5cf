lm: null  # a causal language model: its name on Hugging Face, or a folder
