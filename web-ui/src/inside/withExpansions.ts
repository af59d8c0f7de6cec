// Puts the inner steps that replays have found into the list of steps.

import { countOf } from "../format";
import type { InnerWindow } from "../protocol";
import { listSteps, type ListedStep, type ListedSteps } from "../steps/listedSteps";
import { covers, type Expansions } from "./useExpansions";

export const NOTHING_INSIDE = "It has run no transform op, and has completed no rewrite or fold.";

export function withExpansions(steps: ListedSteps, expansions: Expansions): ListedSteps {
  function expand(step: ListedStep): ListedStep {
    const wanted = expansions.wanted.get(step.key);
    if (!wanted || !step.canExpand) return step;
    const expanded = expansions.loaded.get(step.key);
    const row = (number: number, name: string, status: "more" | "running"): ListedStep => ({
      ...{ name, status, number: step.number, trace: step.trace, entry: -1, children: [] },
      ...{ counts: null, record: null, inner: null },
      label: `${step.label}.${number}`,
      key: `${step.key}/${number}`,
    });
    const loading = row(wanted.at, "Replaying…", "running");
    if (expanded === undefined) return { ...step, inner: steps, children: [loading] };
    if (typeof expanded === "string")
      return { ...step, notes: [`Cannot look inside: ${expanded}.`] };
    const { window, count, notes } = expanded;
    if (!window) return { ...step, notes: [NOTHING_INSIDE] };

    const inner = listWindow(window, step, steps);
    const next = window.first + window.rows.length;
    const children = [
      window.first > 1 && row(window.first - 1, countOf(window.first - 1, "earlier step"), "more"),
      ...inner.slice(window.trace.outerSteps).map(expand),
      next <= count && row(next, countOf(count - next + 1, "later step"), "more"),
    ].filter((child) => child !== false);
    if (covers(expanded, wanted.at)) return { ...step, inner, notes, children };
    const others = children.filter(({ key }) => key !== loading.key);
    const place = wanted.at < window.first ? 0 : others.length;
    return { ...step, inner, notes, children: others.toSpliced(place, 0, loading) };
  }
  return steps.map(expand) as ListedSteps;
}

/** `outermost` are the steps of the pipeline. */
function listWindow(window: InnerWindow, parent: ListedStep, outermost: ListedStep[]): ListedSteps {
  const { first, rows, trace } = window;
  const steps = listSteps(trace, "skipped", parent, outermost);
  return steps.map((step, index) => {
    const place = index - (steps.length - rows.length);
    const replayed = rows[place];
    if (replayed) {
      const key = `${parent.key}/${first + place}`;
      return { ...step, key, replayed, label: replayed.step, canExpand: replayed.hasInner };
    }
    if (index < trace.outerSteps) return step;
    const label = `${parent.label.split(".")[0] ?? ""} (before ${rows[0]?.step ?? ""})`;
    return { ...step, label, key: `${parent.key}/~${first}`, isSummary: true };
  }) as ListedSteps;
}
