// Starts the served page, which can ask for a function's history and decide on the roadmap.
import { button, byId, fill, h, set } from "./dom.js";
import { start } from "./main.js";
import { counted, prose } from "./widgets.js";

let isDeciding = false;

/** @type {(path: string, fields: Record<string, string>, body?: object) => Promise<any>} */
async function ask(path, fields, body) {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  const query = Object.entries({ ...fields, token }).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${path}?${query.join("&")}`, post).catch(() => {
    throw new Error("the server does not answer; start `claimant dashboard` again");
  });
  if (!response.headers.get("Content-Type")?.startsWith("application/json")) throw new Error(await response.text());
  return response.json();
}

/** @type {(tone: Look["tone"], text: string) => void} */
const announce = (tone, text) => fill(byId("status"), h(`span.${tone}`, prose(text)));

/**
 * Sends a decision, and shows the roadmap as it then is.
 * @type {(page: Page, plan: Plan, decision: object) => Promise<void>}
 */
async function decide(page, plan, decision) {
  if (isDeciding) return;
  isDeciding = true;
  announce("quiet", "Saving…");
  try {
    /** @type {{refused: string | null, plan: Part<Plan>}} */
    const answer = await ask("/decide", {}, { decision, seen: plan.version });
    page.data.plan = answer.plan;
    page.redraw();
    if (answer.refused) announce("bad", `Refused: ${answer.refused}`);
    else announce("good", `Recorded: ${answer.plan.data?.history.at(-1)?.summary}`);
  } catch (error) {
    announce("bad", `Failed: ${/** @type {Error} */ (error).message}`);
  } finally {
    isDeciding = false;
  }
}

/**
 * Asks for a reason in a modal dialog, and passes it on unless the dialog is dismissed.
 * @param {{title: string, effect: string, verb: string, isRequired: boolean}} question
 * @param {(reason: string | null) => void} confirmed
 */
function askReason({ title, effect, verb, isRequired }, confirmed) {
  const dialog = /** @type {HTMLDialogElement} */ (set(h("dialog"), { "aria-label": title }));
  const input = /** @type {HTMLInputElement} */ (h("input"));
  set(input, { maxlength: 2000, ...(isRequired && { required: true, pattern: ".*\\S.*" }) });
  const label = h("label", isRequired ? "Reason" : "Reason (optional)", input);
  const buttons = h(
    "div.controls",
    button("button.action", "Cancel", () => dialog.close()),
    h("button.action.main", verb),
  );
  const form = h("form", h("h2", title), h("p.dim", prose(effect)), label, buttons);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    confirmed(input.value.trim() || null);
  });
  dialog.addEventListener("close", () => dialog.remove());
  fill(dialog, form);
  document.body.append(dialog);
  dialog.showModal();
}

/** @type {(label: string, key: string, press: () => void, kind?: string) => HTMLElement} */
const action = (label, key, press, kind = "") =>
  set(button(`button.action${kind}`, [label, set(h("kbd", key), { "aria-hidden": true })], press), {
    "aria-keyshortcuts": key,
  });

/** @type {Server["planControls"]} */
function planControls(page, plan) {
  /** @type {(op: string, verb: string, title: string, effect: string) => () => void} */
  const confirm = (op, verb, title, effect) => () =>
    askReason({ title, effect, verb, isRequired: false }, (reason) => decide(page, plan, { op, reason }));
  if (plan.sign_off) {
    const effect = "Units can be decided again, and `remediate` waits for the next sign-off.";
    return h("div.controls", action("Reopen", "r", confirm("reopen", "Reopen", "Reopen the roadmap", effect)));
  }
  const idsIn = (/** @type {Unit["state"]} */ state) =>
    plan.units.filter((it) => it.state === state).map((it) => it.id);
  const [pending, approved] = [idsIn("pending"), idsIn("approved")];
  const rest = counted(pending.length, "pending unit");
  const denyRest = () =>
    askReason({ title: `Deny ${rest}`, effect: "Undo takes it back.", verb: "Deny", isRequired: true }, (reason) =>
      decide(page, plan, { op: "deny", units: pending, reason }),
    );
  const effect = "The roadmap is frozen, and `remediate` may start on them.";
  const signOff = confirm("sign-off", "Sign off", `Sign off ${counted(approved.length, "approved unit")}`, effect);
  const explainWait = () => announce("doubt", `Approve or deny ${rest} first.`);
  return h(
    "div.controls",
    plan.history.length > 0 && action("Undo", "u", () => decide(page, plan, { op: "undo" })),
    pending.length > 0 && action("Deny the rest", "x", denyRest),
    pending.length > 0 ? action("Sign off", "s", explainWait) : action("Sign off", "s", signOff, ".main"),
  );
}

/** @type {Server["unitControls"]} */
function unitControls(page, plan, { id, title, state }) {
  if (plan.sign_off || state === "resolved") return null;
  const question = { title: "Deny this unit", effect: title, verb: "Deny", isRequired: true };
  const approve = () => decide(page, plan, { op: "approve", units: [id] });
  const deny = () => askReason(question, (reason) => decide(page, plan, { op: "deny", units: [id], reason }));
  return h(
    "div.controls",
    state !== "approved" && action("Approve", "a", approve),
    state !== "denied" && action("Deny", "d", deny),
  );
}

start({
  history: ({ project, key }) =>
    ask("/history", { project, key }).catch((error) => ({ data: null, errors: [error.message] })),
  planControls,
  unitControls,
});
