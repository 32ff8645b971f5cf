"""Information and processing measures for each word, in nats."""
