"""Statistics on tables of words, whichever model they come from."""
