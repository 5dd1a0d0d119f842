// A list or a tree of any length. Only the rows in sight, and the selected one, are elements.
import { fill, h, hasModifier, set } from "./dom.js";

const SPARE_ROWS = 6;

export class List {
  /** @type {Row[]} */
  #all = [];
  /** Those that no folded row holds. */
  #rows = this.#all;
  /** @type {Set<Row>} */
  #folded = new Set();
  /** @type {Set<Row>} */
  #branches = new Set();
  #selected = 0;
  #canvas = set(h("div.canvas"), { role: "none" });
  #height;
  #isTree;
  #onSelect;

  /** @param {{label: string, isTree: boolean, onSelect: (row: Row | undefined) => void}} options */
  constructor({ label, isTree, onSelect }) {
    this.#isTree = isTree;
    this.#height = isTree ? 34 : 54;
    this.#onSelect = onSelect;
    const role = isTree ? "tree" : "listbox";
    this.element = set(h("div.list.primary", this.#canvas), { role, tabindex: 0, "aria-label": label });
    this.element.addEventListener("scroll", () => this.#paint());
    this.element.addEventListener("keydown", (event) => this.#press(event));
    this.#canvas.addEventListener("click", (event) => this.#click(event));
    new ResizeObserver(() => this.#reveal()).observe(this.element);
  }

  /** @type {(rows: Row[], selected: string) => void} */
  show(rows, selected) {
    this.#all = rows;
    this.#branches = new Set(rows.filter((row, at) => (rows[at + 1]?.level ?? 0) > (row.level ?? 0)));
    this.#folded.clear();
    this.#layOut();
    this.#select(rows.findIndex((row) => row.id === selected));
  }

  #layOut() {
    let hiddenBelow = Infinity;
    this.#rows = this.#all.filter((row) => {
      const level = row.level ?? 0;
      if (level > hiddenBelow) return false;
      hiddenBelow = this.#folded.has(row) ? level : Infinity;
      return true;
    });
    this.#canvas.style.height = `${this.#rows.length * this.#height}px`;
  }

  /** @param {number} at */
  #select(at) {
    this.#selected = Math.max(0, Math.min(at, this.#rows.length - 1));
    this.#reveal();
    this.#onSelect(this.#rows[this.#selected]);
  }

  #reveal() {
    const [{ scrollTop, clientHeight }, top] = [this.element, this.#selected * this.#height];
    this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + this.#height - clientHeight));
    this.#paint();
  }

  #paint() {
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / this.#height) - SPARE_ROWS);
    const inSight = Array.from({ length: clientHeight / this.#height + 2 * SPARE_ROWS }, (_, at) => first + at);
    const drawn = [...new Set([...inSight, this.#selected])].filter((at) => at < this.#rows.length);
    fill(
      this.#canvas,
      drawn.map((at) => this.#draw(at)),
    );
    set(this.element, { "aria-activedescendant": drawn.length > 0 ? `row-${this.#selected}` : undefined });
  }

  /** @param {number} at */
  #draw(at) {
    const row = this.#rows[at];
    const isOpen = this.#branches.has(row) ? !this.#folded.has(row) : undefined;
    const twist = this.#isTree && set(h("span.twist"), { "aria-hidden": true });
    const element = set(h("div.row", twist, row.summary()), {
      id: `row-${at}`,
      "aria-selected": at === this.#selected,
    });
    Object.assign(element.style, { top: `${at * this.#height}px`, height: `${this.#height}px` });
    return this.#isTree
      ? set(element, { role: "treeitem", "aria-level": row.level, "aria-expanded": isOpen })
      : set(element, { role: "option", "aria-posinset": at + 1, "aria-setsize": this.#rows.length });
  }

  /** @param {number} at */
  #toggle(at) {
    const row = this.#rows[at];
    if (this.#branches.has(row) && !this.#folded.delete(row)) this.#folded.add(row);
    this.#layOut();
    return at;
  }

  /** @param {MouseEvent} event */
  #click({ target }) {
    const row = target instanceof Element && target.closest(".row");
    if (!row) return;
    const at = Number(row.id.slice("row-".length));
    this.#select(target.matches(".twist") ? this.#toggle(at) : at);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const at = hasModifier(event) || this.#rows.length === 0 ? undefined : this.#act(event.key);
    if (at === undefined) return;
    event.preventDefault();
    this.#select(at);
  }

  /**
   * Folds or unfolds if the key asks for it, and returns the row that it leads to.
   * @param {string} key
   */
  #act(key) {
    const [at, row] = [this.#selected, this.#rows[this.#selected]];
    const page = Math.floor(this.element.clientHeight / this.#height);
    const isOpen = this.#branches.has(row) && !this.#folded.has(row);
    if (this.#isTree && key === "ArrowRight") return isOpen ? at + 1 : this.#toggle(at);
    if (this.#isTree && key === "ArrowLeft") {
      const parent = this.#rows.findLastIndex((other, index) => index < at && Number(other.level) < Number(row.level));
      return isOpen ? this.#toggle(at) : parent < 0 ? at : parent;
    }
    /** @type {Record<string, number | undefined>} */
    const steps = {
      ArrowDown: 1,
      j: 1,
      ArrowUp: -1,
      k: -1,
      PageDown: page,
      PageUp: -page,
      Home: -Infinity,
      End: Infinity,
    };
    return steps[key] === undefined ? undefined : at + steps[key];
  }
}
