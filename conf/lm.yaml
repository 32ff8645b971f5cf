lm: null            # a causal language model: owner/name on Hugging Face, or a folder
revision: null      # its branch, tag or commit on Hugging Face; by default, main
window: 2048        # the most pieces that it sees at once, unless its own limit is lower
begin_token: null   # the token that each text starts with; by default, the model's own
device: cpu         # or cuda, cuda:1, mps
precision: float32  # or float64; bfloat16 and float16 halve the memory, and round the values
