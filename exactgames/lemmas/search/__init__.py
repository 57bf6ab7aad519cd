"""The untrusted search for proofs and counterexamples of lemmas. docs/lemmas.md tells how its parts fit."""
