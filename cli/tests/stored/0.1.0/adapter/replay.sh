# An adapter of contract 1 whose replies are fixed. It stops at a request that lacks what that contract promises.
while read -r request <&3; do
  case $request in
    '{"hello":'*'"contract":1'[,}]*)
      printf '%s\n' '{"hello": {"contract": 1, "language": "sample", "files": ["*.toy"], "capabilities": ["findings"], "gates": [{"name": "no-goto", "summary": "Jumps", "explanation": "They hide the order."}]}}' ;;
    '{"index":'*'"source":"goto'*)
      printf '%s\n' '{"index": {"definitions": [{"name": "answer", "span": {"line": 1, "end_line": 3}, "form": "9f3c", "sig": "41aa", "parameters": [{"name": "n", "annotation": "int[3, 3]"}], "docs": {"line": 2, "text": "Claims:\n  is_wide: f(n) == (2 ** 64, b\"a\", {n: None})"}}]}}' ;;
    '{"findings":'*'"file":"quiz.toy"'*)
      printf '%s\n' '{"findings": [{"gate": "no-goto", "line": 1, "message": "it jumps"}]}' ;;
    '{"call":'*'"name":"answer"'*'"inputs":[]'*)
      printf '%s\n' '{"results": {"values": []}}' ;;
    '{"call":'*'"name":"answer"'*'"inputs":[[3]]'*)
      printf '%s\n' '{"results": {"values": [{"tuple": [{"int": "0x10000000000000000"}, {"bytes": "61"}, {"dict": [[3, null]]}]}]}}' ;;
    *) echo "unexpected: $request" >&2; exit 1 ;;
  esac >&4
done
