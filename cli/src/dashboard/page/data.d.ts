// What `../data/` sends, as far as the page reads it, and what the views share.

interface Part<T> {
  data: T | null;
  errors: string[];
}

interface Data {
  name: string | null;
  release: string;
  errors: string[];
  claims: Part<Claimed[]>;
  coverage: Part<Coverage>;
  mutants: Part<{ noticed: number; scored: number; survivors: Survivor[] }>;
  findings: Part<Findings>;
  spec: Part<Spec>;
  map: Part<RiskMap>;
  plan: Part<Plan>;
  /** By file and line. */
  sources: Record<string, Record<number, string | undefined> | undefined>;
}

type Place = { file: string; line: number };
type Span = { line: number; end_line: number };
type Labelled = [label: string, text: string];

type Rung = "proven" | "holds" | "unchecked" | "stale" | "skipped" | "unknown" | "refuted";

interface Claimed {
  project: string;
  key: string;
  file: string;
  span: Span | null;
  absent: string | null;
  intent: string | null;
  lock: { signed: string; broken: boolean } | null;
  claims: Claim[];
  retired: { name: string; exit: string; verdict: string; signed: string | null }[];
  history: Part<Timeline> | null;
}

interface Claim {
  name: string;
  statement: string;
  terms: Labelled[];
  place: Place | null;
  rung: Rung;
  verdict: string | null;
  stale: string | null;
  route: string | null;
  n: number | null;
  remarks: Labelled[];
  counterexample: string | null;
  pins: string[];
}

interface Timeline {
  history: {
    commit: string | null;
    date: string | null;
    author: string | null;
    subject: string | null;
    events: string[];
  }[];
  history_truncated: boolean;
}

type Tally = Record<"functions" | "covered", number>;

interface Coverage {
  min: number | null;
  passed: boolean;
  totals: Tally;
  projects: { project: string; modules: CoveredModule[] }[];
  unreadable: string[];
}

interface CoveredModule {
  module: string | null;
  totals: Tally;
  functions: (Place & { key: string; claims: number; adjudicated: number })[];
}

interface Survivor {
  id: string;
  file: string;
  span: Span;
  key: string | null;
  operator: string;
  outcome: "survived" | "uncovered";
  summary: string;
  /** With `original` and `after`, the whole lines that it changes. */
  before: string;
  original: string;
  replacement: string;
  after: string;
  assertion: string | null;
  mutant_does: string | null;
  /** Why there is no assertion. */
  detail: string | null;
}

interface Finding {
  place: Place | null;
  severity: "error" | "warning" | "note";
  rule: string;
  message: string;
  help: string | null;
  fingerprint: string;
}

interface Findings {
  groups: { source: string; found: Finding[] }[];
  gates: Record<string, string | undefined>;
  totals: Record<"files" | "baselined" | "waived", number>;
  notes: string[];
}

interface Spec {
  totals: Record<"capabilities" | "requirements" | "scenarios" | "proven", number>;
  passes: boolean;
  capabilities: { name: string; file: string | null; requirements: Requirement[] }[];
}

type Requirement = { name: string; description: string | null; scenarios: Scenario[] };

interface Scenario {
  name: string;
  proven: boolean;
  proof: { file: string; span: Span; name: string; steps: Labelled[]; doubt: string | null } | null;
}

interface RiskMap {
  files: MappedFile[];
  subsystems: Subsystem[];
  stages: { source: string; state: "ran" | "idle" | "failed"; detail: string | null }[];
  paths: string[];
}

interface MappedFile {
  path: string;
  is_test: boolean;
  lines: number;
  risk: number;
  findings: number;
  churn: number;
  used_by: number;
  evidence: number;
  grade: number | null;
}

interface Subsystem {
  name: string;
  depends_on: (Place & { subsystem: string })[];
  entry_points: (Place & { key: string; why: string })[];
  traps: (Place & { message: string })[];
}

type Stamp = { by: string; at: string; reason: string | null };

interface Plan {
  version: string;
  units: Unit[];
  sign_off: Stamp | null;
  history: (Stamp & { summary: string; in_force: boolean })[];
  conflicts: string[];
  remediation: { branch: string; units: Remedy[]; notes: string[] } | null;
}

interface Unit {
  id: string;
  title: string;
  files: string[];
  risk: number;
  reasons: string[];
  size: string;
  scope?: string[];
  note?: string;
  findings: Item[];
  presence: ("found" | "gone" | "unknown")[];
  state: "pending" | "approved" | "denied" | "resolved";
  decided: Stamp | null;
}

interface Item extends Finding, Place {
  class: string;
  counterexample?: string;
  mutant?: { assertion: string | null };
}

interface Remedy {
  id: string;
  state: "pending" | "in_progress" | "committed" | "partial" | "needs_person" | "gone" | "error";
  findings: number;
  remaining: number;
  provider: string | null;
  commit: string | null;
  merged: boolean;
  reasons: { kind: string; message: string }[];
  caveats: string[];
  patch: string | null;
  log: string | null;
}

/** What is absent is left out. */
type Child = Node | string | number | null | undefined | false | Child[];

/** A state: its colour, and a mark and a word that say the same without it. */
type Look = { tone: "best" | "good" | "bad" | "doubt" | "quiet"; mark: string; label: string };

/** What the fragment holds: the view, the selection, the chosen state and the filter. */
type Route = { view: string; at: string; only: string; q: string };

interface Page {
  data: Data;
  route: Route;
  /** Absent in an export. */
  server: Server | null;
  /** Draws the view again, from `data` and `route`. */
  redraw(): void;
}

interface Server {
  history(of: Claimed): Promise<Part<Timeline>>;
  planControls(page: Page, plan: Plan): Child;
  unitControls(page: Page, plan: Plan, unit: Unit): Child;
}

interface View {
  name: string;
  title: string;
  /** What its tab counts. */
  count?(data: Data): number | undefined;
  part?(data: Data): Part<unknown>;
  draw(page: Page): Child;
}

interface Row {
  id: string;
  /** What the filter searches. */
  text: string;
  state?: string;
  /** In a tree, from 1. A row holds the deeper ones that follow it. */
  level?: number;
  summary(): Child;
  detail(): Child;
}

/** A file or a folder of the treemap. */
interface Plot {
  path: string;
  name: string;
  lines: number;
  /** For a folder, that of its riskiest file. */
  risk: number;
  parent?: Plot;
  children: Plot[];
  file?: MappedFile;
  /** It stands for the files that their folder has no room for. */
  isRest?: boolean;
}

type Box = { x: number; y: number; width: number; height: number };
