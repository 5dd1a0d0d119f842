maths.square:
  claims:
    - {name: squares, statement: "f(n) == n^2"}
