//! Claims about classes, records, decimals, dates, arrays and custom strategies.

use serde_json::json;

use crate::support::Repo;

const PYTHON: &str = r#"
    import enum, uuid
    from dataclasses import dataclass, field
    from datetime import datetime
    from decimal import Decimal
    from typing import Annotated, Any, TypedDict

    import numpy as np
    from hypothesis import strategies as st
    from pydantic import BaseModel, Discriminator, Field, Tag

    @dataclass
    class Item:
        name: str
        price: int

    class Cart:
        def __init__(self, items: list[Item]):
            self.items = items
        def add(self, item: Item) -> None:
            self.items.append(item)
        def add_once(self, item: Item) -> None:
            if item not in self.items:
                self.items.append(item)
        def total(self) -> int:
            return sum(item.price for item in self.items)

    class Discounted(Cart):
        def total(self) -> int:
            return super().total() - len(self.items)

    class Request:
        def __init__(self, scope: dict[str, Any]): ...

    class Opaque:
        def __init__(self, secret=None): ...

    Goods = Annotated[Annotated[Item, Tag("item")] | Annotated[int, Tag("code")], Discriminator(str)]

    class Even:
        def __init__(self, n: int):
            if n % 2:
                raise ValueError(n)
            self.n = n
        @property
        def half(self) -> int:
            return self.n // 2

    class Size(enum.Enum):
        SMALL = 1
        LARGE = 2

    class Order(BaseModel):
        count: int = Field(ge=1, le=50)
        size: Size

    class Point(TypedDict):
        x: int
        y: int

    @dataclass
    class Ticket:
        id: uuid.UUID = field(default_factory=uuid.uuid4)

    def weight(order: Order) -> int: return order.count * order.size.value
    def swap(point: Point) -> Point: return {"x": point["y"], "y": point["x"]}
    def grow(size: Size) -> Size: return Size.LARGE
    def copy(cart: Cart) -> Cart: return Cart(list(cart.items))
    def rename(item: Item, name: str) -> Item: return Item(name, item.price)
    def show(moment: datetime) -> str: return moment.isoformat()
    def show_seconds(moment: datetime) -> str: return moment.isoformat(timespec="seconds")
    def parse(text: str) -> datetime: return datetime.fromisoformat(text)
    def cents(amount: Decimal) -> Decimal: return amount.quantize(Decimal("0.01"))
    def centre(a: np.ndarray) -> np.ndarray: return a - a.mean()
    def peek(ticket: Ticket) -> None: pass
    def digits(n): return len(str(n))
    def take(goods: Goods, request: Request = None, opaque: Opaque = None) -> int: return 1

    evens = st.integers(0, 10_000).map(lambda n: 2 * n)
"#;

#[test]
fn python_objects() {
    let repo = Repo::with_engines();
    let adds = "after(f(self, item), self).total() == self.total() + item.price";
    repo.write("m.py", PYTHON).write("claimant.yaml", "trials: 200").claims(&[
        ("Cart.add::raises_total", adds, ""),
        ("Cart.add::by_method", "after(self.add(item), self).items[-1] == item", ""),
        ("Cart.add_once::not_twice", adds, ""),
        ("Discounted.add::inherited", adds, ""),
        ("take::tagged", "f(goods) == 1", ""),
        ("take::undrawable", "f(1, request) == 1", ""),
        ("take::unvaried", "f(1, opaque=opaque) == 1", ""),
        ("Even.half::constructor_filters", "2 * f(self) == self.n", ""),
        ("weight::constraints", "1 <= f(order) <= 100", ""),
        ("swap::involution", "f(f(point)) == point", ""),
        ("grow::members", "f(size) == Size.LARGE and f(size) is not Size.SMALL", ""),
        ("copy::identity_only", "f(cart) == cart", ""),
        ("rename::equality", "f(item, item.name) == item and f(item, 'x') == Item('x', item.price)", ""),
        ("rename::untouched", "after(f(item, name), item) == item", ""),
        ("show::round_trip", "parse(f(d)) == d", ""),
        ("show_seconds::lossy", "parse(f(d)) == d", ""),
        ("cents::monotone", "implies(x <= y, f(x) <= f(y))", "domain: {x: [0, 1000], y: [0, 1000]}"),
        (
            "centre::arrays",
            "f(a).shape == (3,) and abs(sum(f(a))) < 1e-9",
            "domain: {a: 'array[float[0, 1], (3,)]'}",
        ),
        ("peek::random_id", "after(f(ticket), ticket) == ticket", ""),
        ("digits::custom", "f(n) < 4", "domain: {n: {strategy: evens}}"),
        ("digits::custom_holds", "n % 2 == 0 and f(n) > 0", "domain: {n: {strategy: evens}}"),
    ]);
    let verified = repo.verify();
    verified.supports(&[
        "raises_total",
        "by_method",
        "constructor_filters",
        "constraints",
        "involution",
        "members",
        "equality",
    ]);
    verified
        .supports(&["untouched", "round_trip", "monotone", "arrays", "custom_holds"])
        .refutes("custom", json!({"n": 1000}));
    verified.has(&[
        ("not_twice", "falsified"),
        ("lossy", "falsified"),
        ("identity_only", "skipped:incomparable"),
    ]);
    verified.has(&[("inherited", "falsified")]).supports(&["tagged"]);
    verified.says("undrawable", "`Request` needs `scope`, and values of `Any` cannot be drawn");
    verified.says("unvaried", "too few distinct inputs");
    assert_ne!(verified.claim("random_id")["stance"], "refuted");
    // A pin holds the recipe of its objects, so it fails again in a run that would not find it.
    repo.json(&["verify", "Cart.add_once", "--trials=1"]).has(&[("not_twice", "falsified")]);
}

#[test]
fn a_report_tells_apart_strings_that_differ_in_their_accents() {
    let repo = Repo::new();
    repo.write("m.py", "import unicodedata\ndef compose(s): return unicodedata.normalize('NFC', s)");
    repo.run(&["try", "compose", "f(s) == s", "-d", r"s={'e\u0301'}"])
        .shows(1, &[r"s = 'e\u0301'", "f(s) = 'é'"]);
}

#[test]
fn typescript_objects() {
    let repo = Repo::with_engines();
    repo.write("types.ts", "export interface Item { name: string; price: 1 | 2 | 5 }\nexport type Options = { step?: 1 | 2; loud: boolean };");
    repo.write(
        "m.ts",
        r#"
        import fc from "fast-check";
        import type { Item, Options } from "./types";
        export class Cart {
          constructor(private items: Item[] = [], readonly note?: string) {}
          add(item: Item) { this.items.push(item); }
          addOnce(item: Item) { if (!this.items.some((it) => it.name === item.name)) this.items.push(item); }
          get total() { return this.items.reduce((sum, item) => sum + item.price, 0); }
          clone() { return new Cart([...this.items]); }
        }
        export const both = (cart: Cart) => [new Cart(), cart];
        export enum Size { Small = "s", Large = "l" }
        export const grow = (size: Size) => Size.Large;
        export const next = (n: number, { step = 1 }: Options) => n + step;
        export const show = (moment: Date) => moment.toISOString();
        export const parse = (text: string) => new Date(text);
        export const sorted = (xs: number[]) => xs.sort((a, b) => a - b);
        export const digits = (n: number) => String(n).length;
        export const evens = fc.nat(10_000).map((n) => 2 * n);
        "#,
    );
    let adds = "after(f(self, item), self).total == self.total + item.price";
    repo.write("claimant.yaml", "trials: 200").claims(&[
        ("Cart.add::raises_total", adds, ""),
        ("Cart.clone::nested", "[cart.total for cart in both(f(self))] == [0, self.total]", ""),
        ("Cart.addOnce::not_twice", adds, ""),
        ("Cart.clone::identity_only", "f(self) == self", ""),
        ("grow::members", "f(size) == Size.Large", ""),
        (
            "next::options",
            "f(n, options) - n in (1, 2) and f(n, {'loud': True}) == n + 1",
            "domain: {n: 'int[0, 99]'}",
        ),
        ("show::round_trip", "parse(f(d)) == d", ""),
        ("sorted::untouched", "after(f(xs), xs) == xs", "domain: {xs: 'list[nat]'}"),
        ("digits::custom", "f(n) < 4", "domain: {n: {strategy: evens}}"),
    ]);
    let verified = repo.verify();
    verified
        .supports(&["raises_total", "nested", "members", "options", "round_trip"])
        .refutes("untouched", json!({"xs": [1, 0]}));
    verified
        .has(&[("not_twice", "falsified"), ("identity_only", "skipped:incomparable")])
        .refutes("custom", json!({"n": 1000}));
}
