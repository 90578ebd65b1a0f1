"""What a token is, and how it is spelled. Corpora, tasks, lexicons and look-ups share this."""
