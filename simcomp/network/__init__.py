"""Networks, their training, and the settling layer."""
