"""From an answer to what it claims: notation, then tokens, then the grammar of sentences. Nothing is checked here."""
