"""Frank's mental simulation: logic, worlds, situation spaces, languages and their information."""
