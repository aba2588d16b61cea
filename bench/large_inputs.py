"""Generates correct programs with contracts, of any size. Nothing is left for a tool to infer."""

from scaling import lines

ACSL_LOOP = r"""
/*@ requires n >= 0 && \valid(a + (0 .. n - 1));
    assigns a[0 .. n - 1];
    ensures \forall integer k; 0 <= k < n ==> a[k] == NUMBER; */
void fillNUMBER(int *a, int n) {
  /*@ loop invariant 0 <= i <= n && \forall integer k; 0 <= k < i ==> a[k] == NUMBER;
      loop assigns i, a[0 .. n - 1];
      loop variant n - i; */
  for (int i = 0; i < n; i++) a[i] = NUMBER;
}"""
WHYML_LOOP = """
let fillNUMBER (a: array int) : unit
  ensures { forall k. 0 <= k < a.length -> a[k] = NUMBER }
= for i = 0 to a.length - 1 do
    invariant { forall k. 0 <= k < i -> a[k] = NUMBER }
    a[i] <- NUMBER
  done"""
SMALLFOOT_LOOP = """
dropNUMBER(top) [list(next; top)] {
  local cell;
  while (top != NULL) [list(next; top)] { cell = top; top = cell->next; dispose cell; }
} [emp]"""


def copies(template: str, count: int) -> str:
    return lines(count, lambda i: template.replace("NUMBER", str(i)))


def acsl_loops(n: int) -> str:
    return copies(ACSL_LOOP, n // 10)


def acsl_branches(n: int) -> str:
    body = lines(n // 5, lambda i: f"if (x > {i}) count++;")
    contract = rf"/*@ assigns \nothing; ensures 0 <= \result <= {n // 5}; */"
    return f"{contract}\nint f(int x) {{ int count = 0;\n{body}\nreturn count; }}"


def whyml_loops(n: int) -> str:
    return f"module Large use int.Int use array.Array\n{copies(WHYML_LOOP, n // 10)}\nend"


def whyml_branches(n: int) -> str:
    body = lines(n // 5, lambda i: f"if x > {i} then count <- count + 1;")
    head = f"let f (x: int) : int ensures {{ 0 <= result <= {n // 5} }}"
    return f"module Large use int.Int\n{head} = let ref count = 0 in\n{body}\ncount\nend"


def smallfoot_loops(n: int) -> str:
    return f"next;\n{copies(SMALLFOOT_LOOP, n // 10)}"


def smallfoot_pushes(n: int) -> str:
    body = lines(n // 5, lambda _: "cell = new(); cell->next = top; top = cell;")
    return f"next;\npush(top;) [list(next; top)] {{ local cell;\n{body}\n}} [list(next; top)]"


ACSL = [acsl_loops, acsl_branches]
WHYML = [whyml_loops, whyml_branches]
SMALLFOOT = [smallfoot_loops, smallfoot_pushes]
