"""Problem files, chain files, CSV and Gambit's .nfg."""
