"""The figures on Hale's slides, "The information conveyed by words in sentences" (2002)."""
