// The parts of the adapter contract that this runner reads and writes. `core/contract` defines them.

export type Wire = null | boolean | number | string | Wire[] | Tagged;

/** Exactly one key is present. */
export interface Tagged {
  undefined?: true;
  int?: string;
  float?: string;
  codepoints?: number[];
  bytes?: string;
  tuple?: Wire[];
  set?: Wire[];
  dict?: [Wire, Wire][];
  decimal?: string;
  complex?: [Wire, Wire];
  date?: string;
  datetime?: [string, number | null];
  timedelta?: [number, number];
  as?: { flavor: string; value: Wire };
  object?: Handle;
}

export interface Handle {
  types?: string[];
  recipe?: Call;
  nth?: number;
  equality?: "own" | "identity" | "view" | "singleton";
  view?: Wire;
  fields?: [string, Wire][];
  whole?: boolean;
  text?: string;
}

export interface Sym {
  module?: string;
  file?: string;
  name: string;
}

export interface Site {
  callee: { function?: Sym; constant?: Sym; method?: string; attribute?: string; operator?: string };
  after?: number;
}

export interface Call {
  site: Site;
  args: Wire[];
}

export interface Frame {
  file: string;
  line: number;
  column: number;
  function: string;
}

export interface Raised {
  types: string[];
  message: string;
  accident?: "name" | "binding" | "exit";
  frames?: Frame[];
}

export type Failure =
  | "timeout"
  | "memory"
  | { raised: Raised }
  | { unbuilt: Raised }
  | { refused: string }
  | { crashed: string }
  | { incomparable: string }
  | { oversized: string };

export interface Bounds {
  min?: Wire;
  max?: Wire;
  open_min?: boolean;
  open_max?: boolean;
}

export interface Length {
  min?: number;
  max?: number;
}

export interface Items {
  item: Domain;
  length?: Length;
}

export interface Parameter {
  name: string;
  passing?: string;
  domain?: Domain;
  optional?: boolean;
}

export interface Domains {
  literals: Wire[];
  int: Bounds;
  float: { bounds?: Bounds; nan?: boolean; infinite?: boolean };
  str: { length?: Length; alphabet?: [number, number][]; regex?: string };
  bytes: Length;
  list: Items;
  set: Items;
  sequence: Items;
  tuple: Domain[];
  dict: { key: Domain; value: Domain; length?: Length };
  record: Parameter[];
  union: Domain[];
  decimal: { bounds?: Bounds; places?: number };
  complex: undefined;
  date: Bounds;
  datetime: { bounds?: Bounds; aware?: boolean; millis?: boolean };
  timedelta: Bounds;
  array: { item: Domain; shape: Length[] };
  as: { flavor: string; domain: Domain };
  instance: { class: Sym; types: string[]; parameters: Parameter[] };
  custom: Sym;
  unresolved: string;
}

export type Domain = "complex" | Partial<Domains>;

export interface Setup {
  root: string;
  scratch: string;
  allow_effects: boolean;
}

export interface Search {
  domain: Domain;
  seed: number;
  count: number;
}

export interface Witness {
  values?: [string, Wire][];
  replay?: string;
}

export interface Statement {
  function: Sym;
  text: string;
  premise: string | null;
  variables: [string, Domain][];
}

export interface Adopted {
  file: string;
  name: string;
}

export interface Probe {
  property: { statement: Statement } | { adopted: Adopted };
  seed: number;
  trials: number;
  pins: Witness[];
}

export type Probed =
  | { passed: { runs: number; exhausted: boolean } }
  | { failed: { runs: number; witness: Witness; failure: Failure | null } }
  | { vacuous: string }
  | { flaky: string }
  | { unsettled: string }
  | { broken: string }
  | { unbound: string }
  | { uninstalled: string };

export interface Observed {
  paths: string[];
  examined: string[];
  variables: string[];
  all_variables: boolean;
  volatile: boolean;
}

/** Exactly one key is present. */
export interface Reference {
  symbol?: Sym;
  use?: { file: string; path: string[] };
}

export interface Holder {
  file: string | null;
  name: string;
  open: boolean;
}

export interface Span {
  line: number;
  end_line: number;
}

export interface Request {
  hello?: Setup;
  describe?: Sym;
  inspect?: Reference[];
  exports?: Sym;
  call?: { site: Site; inputs: Wire[][]; trace: boolean };
  draw?: Search;
  find?: Search;
  probe?: Probe;
  foresee?: Probe[];
  watch?: { symbol: Sym; span: Span };
  reach?: { stop: boolean };
  answer?: unknown;
}

// The answers to `ask`. `adapters/typescript/src/runtime` defines them.

export interface Traced<T> {
  found: T;
  paths: string[];
}

export type Target = "types" | { file: string } | { builtin: string } | { missing: string };

export interface Import {
  specifier: string;
  bindings: [string, string | null][];
  forwards: [string, string][];
  used: string[];
  star: boolean;
}

export interface Compiled {
  code: string;
  generator: boolean;
  awaits: boolean;
  commonjs: boolean;
  requests: Import[];
  targets: Target[];
  locals: string[];
  /** For each mark on a branch, the lines that it stands for. */
  marks: number[][];
  compiled: boolean;
  interop: boolean;
}

export type Loaded = Traced<{ Ok: Compiled } | { Err: { message: string; position: [number, number] } }>;

/** A value of the user's, on which any JavaScript operation may be tried. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Dynamic = any;

// What the runner and the process that runs an adopted test tell each other, through files in `folder`.

export interface Plan {
  framework: "node" | "vitest" | "jest";
  file: string;
  wanted: Wanted[];
  /** The whole name of the only test to run. */
  exact?: string;
  script: Script;
  /** Whether its tests may overlap. */
  isConcurrent: boolean;
  setup: Setup;
  /** The names that fast-check exports. */
  exports: string[];
  folder: string;
}

/** A plan that may be carried out with any of several scripts, best first. */
export type Intent = Omit<Plan, "folder" | "script"> & { scripts: Script[] };

/** How the `package.json` of `folder` starts a test runner. */
export interface Script {
  folder: string;
  framework: Plan["framework"];
  variables: [string, string][];
  /** For Node itself. */
  options: string[];
  arguments: string[];
}

export interface Wanted {
  name: string;
  seed: number;
  trials: number;
  pins: Witness[];
  /** Those of the function that follows its title. */
  parameters: string[];
}

export interface Run {
  tests: TestResult[];
  assertions: Assertion[];
  facts: Dynamic[];
  /** The input that was running when the process ended. */
  input: Witness | null;
  output: string;
  /** Its exit code or signal. */
  ending: number | string | null;
}

export interface TestResult {
  path: string[];
  status: "passed" | "failed" | "skipped";
  message: string;
}

/** What came of one `fc.assert`, or that it begins. */
export interface Assertion {
  /** The wanted name that it ran for. */
  name: string;
  /** The whole name of its test, if that is known. */
  test?: string;
  begins?: true;
  runs: number;
  /** How many pins it replayed. */
  pins: number;
  witness?: Witness;
  failure?: Failure | null;
  problem?: Probed;
}
