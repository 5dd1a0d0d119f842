bill.split:
  claims:
    - {name: loses_no_cent, statement: "sum(f(cents, people)) == cents", domain: {cents: nat, people: "int[1, 20]"}}
    - {name: fair, statement: "max(f(cents, people)) - min(f(cents, people)) <= 1", domain: {cents: nat, people: "int[1, 20]"}}
bill.fee:
  claims:
    - {name: small, statement: "f(cents) < 500"}
    - {name: rare, statement: "f(cents) == 0", premise: "cents * cents == 2"}
bill.gratuity:
  claims:
    - {name: modest, statement: "f(cents) <= cents", domain: {cents: nat}}
bill.check_digit:
  claims:
    - {name: is_a_digit, statement: "0 <= f(number) <= 9"}
