# [paper] A word is done when |da/dt| < max(threshold·|a|, floor).
threshold: 0.1
floor: 1.0e-8
