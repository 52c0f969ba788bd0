"""The certificate checker: standard library only, exact arithmetic only, no code shared with the solvers.

Copy this folder anywhere and run `python checker CERTIFICATE`. To audit it, read in this order:

    reading      untrusted JSON, as checked values
    problem      pair weights, and the ways to restrict them
    objectives   from the network and the parameters to the problem
    certificate  the claim
    steps        the proof's tree: positive, split, merge, branch
    subsets, cuts, columns (with elimination and flows)   one kind of proof each
"""
