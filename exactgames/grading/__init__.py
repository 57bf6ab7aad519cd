"""Checking someone's claimed answer, with a small counterexample when it is wrong.

`grader` has `reading` turn the text into claims. On a game, `scopes` groups them by the parameter values that they
are about, and `roles` says whose each vector is. `witnesses` then checks the vectors (with `responses`, `exclusions`,
`pairs` and `values`), and `statements` the rest (with `comparisons`), against what `exercise` knows of the problem.
`thresholds` checks claims on a range of values, `measures` those on a chain, and `lemmas` those on a lemma.
`conditions` finds the mixes at which a claim fails. `conclusion` makes one `Grade` of them all.
Text that is not understood sends it to review.
"""
