"""The array engine: it checks an inequality on thousands of stages at once, in exact arithmetic.

    rationals     arrays of exact rationals
    projections   nearest points of a target, for many averages at once
    stages        a `Batch` of states; `StageArrays` gives it the interface of one `Stage`; `lookahead`
    checking      runs each inequality on a batch: on arrays if it can, and else stage by stage

It repeats what `Stage` does because it is 13 to 24 times as fast. The tests compare the two.
"""
