// What claimant and the runner of a project's tests say to each other. `suite/messages.rs` is the other side.

export interface Setup {
  root: string;
  repository: string;
  scratch: string;
  /** What the project's own script passes to its test runner. */
  arguments: string[];
  /** How many marks the watched files hold while they are surveyed. */
  marks: number;
  memory_limit: number;
}

/** A test file, in one of the framework's own projects. */
export interface Unit {
  file: string;
  project: string;
}

export interface Job extends Unit {
  /** The titles of the tests to leave out. */
  skip: string[];
  /** Whether to record marks and lines, and to go on after a failure. */
  survey: boolean;
  reversed: boolean;
  /** The files that have changed since the last job. */
  stale: string[];
  /** Whether it needs a worker that has run nothing. */
  fresh: boolean;
  /** The file whose compiled code should be reported. */
  wanted: string | null;
  /** What a pipeline would make of a file as it is now, and where that code is. */
  draft: { file: string; pipeline: string; path: string } | null;
}

export interface Result {
  title: string;
  line: number;
  milliseconds: number;
  failure: string | null;
}

export interface Trace {
  marks: number[];
  /** A process or a thread was started. */
  opaque: boolean;
}

export interface Report {
  tests: (Result & Trace)[];
  /** What ran outside any one test. */
  shared: Trace;
  /** What failed outside any test. */
  problem: string | null;
  /** For how many milliseconds it had work to do, and no processor. */
  stalled: number;
  /** The marks that the configuration or a global set-up reached. */
  hosted?: number[];
  /** The wanted file's code, with a name for the project and the environment that it was compiled for. */
  compiled?: { text: string; pipeline: string };
  /** Something is left behind that cannot be undone. */
  spent?: boolean;
  /** The worker has ended, so there is nothing else to report. */
  ended?: boolean;
}
