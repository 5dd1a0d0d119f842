// Claims on the ladder, with their witnesses and history.
import { fill, h } from "../dom.js";
import { explorer } from "../explorer.js";
import { quoteSpan } from "../source.js";
import {
  badge,
  counted,
  entry,
  facts,
  heading,
  mark,
  notice,
  paged,
  prose,
  section,
  vacancy,
  where,
} from "../widgets.js";

/** Long enough that a function which is only passed on the way down a list is not asked about. */
const HISTORY_DELAY_MS = 150;

/**
 * From the top of the ladder down.
 * @type {Record<Rung, Look>}
 */
export const RUNGS = {
  proven: { tone: "best", mark: "★", label: "proven" },
  holds: { tone: "good", mark: "✓", label: "holds" },
  unchecked: { tone: "quiet", mark: "·", label: "never checked" },
  stale: { tone: "doubt", mark: "~", label: "stale" },
  skipped: { tone: "doubt", mark: "–", label: "skipped" },
  unknown: { tone: "doubt", mark: "?", label: "unknown" },
  refuted: { tone: "bad", mark: "✕", label: "refuted" },
};

/**
 * Every live claim, the lowest rung first.
 * @param {Data} data
 */
export function allClaims(data) {
  const heights = Object.keys(RUNGS).reverse();
  const claims = (data.claims.data ?? []).flatMap((of) =>
    of.claims.map((claim) => ({ of, claim, id: `${of.project}/${of.key}::${claim.name}` })),
  );
  return claims.sort((one, other) => heights.indexOf(one.claim.rung) - heights.indexOf(other.claim.rung));
}

/** @param {Claim} claim */
export const standing = ({ rung, verdict }) => (rung === "stale" || !verdict ? RUNGS[rung].label : verdict);

/** @type {View} */
export const claimsView = {
  name: "claims",
  title: "Claims",
  part: (data) => data.claims,
  count: (data) => data.claims.data?.reduce((sum, of) => sum + of.claims.length, 0),
  draw(page) {
    const rows = allClaims(page.data).map(({ of, claim, id }) => ({
      id,
      state: claim.rung,
      text: `${id} ${of.file} ${claim.statement} ${standing(claim)}`,
      summary: () =>
        entry(
          mark(RUNGS[claim.rung]),
          [h("span.dim", `${of.key} `), claim.name],
          h("code", claim.statement),
          standing(claim),
        ),
      detail: () => claimDetail(page, of, claim),
    }));
    if (rows.length === 0) {
      return vacancy(
        "No claims yet",
        "`suggest` proposes some, and `claimant verify` checks and records them.",
        "claimant suggest",
      );
    }
    const summary = [
      h("b", counted(rows.length, "claim")),
      ` on ${counted(page.data.claims.data?.length ?? 0, "function")}, as recorded`,
    ];
    return explorer(page, { label: "Claims", summary, rows, states: RUNGS });
  },
};

/** @type {(page: Page, of: Claimed, claim: Claim) => Child} */
function claimDetail(page, of, claim) {
  const pins = claim.pins.filter((pin) => pin !== claim.counterexample);
  const retired = (/** @type {Claimed["retired"][0]} */ old) => [
    h("b", old.name),
    ` was ${old.verdict}, and is retired as ${old.exit} `,
    old.signed,
  ];
  return [
    heading(
      [badge(RUNGS[claim.rung], standing(claim)), h("code", of.key), of.project !== "." && `in ${of.project}`],
      claim.name,
      of.intent,
    ),
    h("pre.statement", claim.statement),
    claim.stale &&
      notice(
        "doubt",
        `It was recorded as ${claim.verdict}, but ${claim.stale} since. \`claimant verify\` checks it again.`,
      ),
    claim.rung === "unchecked" && notice("quiet", "`claimant verify` checks it."),
    of.lock?.broken && notice("bad", "The function no longer has the form that was locked."),
    claim.counterexample && section("Counterexample", h("pre.witness.bad", claim.counterexample)),
    facts(
      ...claim.terms.map(([label, text]) => /** @type {[string, Child]} */ ([label, h("code", text)])),
      ["evidence", [claim.route, claim.n && counted(claim.n, "input")].filter(Boolean).join(", ")],
      ...claim.remarks.map(([label, text]) => /** @type {[string, Child]} */ ([label, prose(text)])),
      ["declared", claim.place ? where(claim.place) : "only its record still states it"],
      ["locked", of.lock?.signed],
      ["source", of.absent],
    ),
    pins.length > 0 &&
      section(
        "Witnesses on record",
        paged(pins, (pin) => h("code", pin)),
      ),
    of.span && section("Function", quoteSpan(page.data, of.file, of.span)),
    of.retired.length > 0 && section("Retired claims", paged(of.retired, retired)),
    section("History of its record", historyOf(page, of)),
  ];
}

/** @type {(page: Page, of: Claimed) => Child} */
function historyOf({ server }, of) {
  if (of.history) return timeline(of.history);
  if (!server) return h("p.dim", prose(`\`claimant show ${of.key}\` lists it.`));
  const slot = h("div", h("p.dim", "Reading…"));
  setTimeout(async () => slot.isConnected && fill(slot, timeline(await server.history(of))), HISTORY_DELAY_MS);
  return slot;
}

/** @type {(read: Part<Timeline>) => Child} */
function timeline({ data, errors }) {
  if (errors.length > 0) return errors.map((error) => notice("bad", error));
  if (!data?.history.length) return h("p.dim", "Git holds none.");
  const moments = paged(data.history, ({ commit, date, author, subject, events }) => [
    commit
      ? h("p", h("b", subject), h("span.dim", ` · ${author}, ${date} · `, h("code", commit.slice(0, 8))))
      : h("b", "Not committed"),
    events.map((event) => h("p.dim", event)),
  ]);
  return [moments, data.history_truncated && h("p.dim", "Earlier commits are not shown.")];
}
