"""The means to declare a claim and to run it. Nothing here is about a particular text.

A claim (`claims`) is a function that yields facts (`facts`, `symbolic`) on the instances of a domain
(`domains`). `findings` calls it and derives a status from the facts. `outcomes` does so for a statement and its
correction, on their own instances, a user's file or random ones (`random_instances`), and compares with the record.
"""
