# Written by `claimant init`; commit it. A claim in one of these `files` is in mathema's grammar unless it states
# another. These `records` have been imported, and are not imported again.
files:
- maths.claims.yaml
records:
- maths.square
