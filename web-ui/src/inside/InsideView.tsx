// All transform ops, rewrites and folds inside a step, by group and in order.

import "./InsideView.css";

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { countOf, formatCount } from "../format";
import { useRequest } from "../hooks/useAnswer";
import { useKeys } from "../hooks/useKeys";
import { useScrolling } from "../lines/useScrolling";
import { useViewport, VirtualList } from "../lines/VirtualList";
import { Placeholder } from "../messages";
import type { InnerStep, InnerStepList, ParentRef } from "../protocol";
import type { ListedStep } from "../steps/listedSteps";
import { useViewState } from "../steps/viewState";
import { effectOf, subjectOf } from "./describe";
import { NOTHING_INSIDE } from "./withExpansions";

/** Rows are asked for in whole pages, so that scrolling a little asks for none. */
const PAGE_ROWS = 50;

interface InsideViewProps {
  /** The outermost one. */
  trace: number;
  parent: ListedStep;
}

export function InsideView({ trace, parent }: InsideViewProps): JSX.Element {
  const [group, setGroup] = useState<number | null>(null);
  const ref = { trace, parent: parent.label };
  const overview = useRequest("innerSteps", { ...ref, group: null, first: 0, count: 0 });
  const list = overview.value;
  if (overview.error !== null)
    return <Placeholder title="Cannot look inside">{`${overview.error}.`}</Placeholder>;
  if (!list || !overview.isCurrent) return <Placeholder title={`Replaying ${parent.name}…`} busy />;
  if (list.count === 0) return <Placeholder title="Nothing inside">{NOTHING_INSIDE}</Placeholder>;
  const chosen = group === null ? undefined : list.groups[group];
  return (
    <section class="inside" aria-label="Inside">
      {list.notes.map((note) => (
        <p class="warning" role="note">
          {note}
        </p>
      ))}
      <Groups list={list} group={chosen ? group : null} onChoose={setGroup} />
      <Rows
        key={group}
        asked={{ ...ref, group: chosen ? group : null }}
        count={(chosen ?? list).count}
        parent={parent}
      />
    </section>
  );
}

interface GroupsProps {
  list: InnerStepList;
  group: number | null;
  onChoose: (group: number | null) => void;
}

function Groups({ list, group, onChoose }: GroupsProps): JSX.Element {
  const unlisted = list.groupCount - list.groups.length;
  const draw = (index: number | null, count: number, name: string, subject = ""): JSX.Element => (
    <button aria-pressed={index === group} title={name} onClick={() => onChoose(index)}>
      <span class="inside-number">{formatCount(count)}</span>
      <span class="inside-name">{name}</span>
      <span class="muted">{subject}</span>
    </button>
  );
  return (
    <div class="inside-groups" role="group" aria-label="Groups">
      {draw(null, list.count, "All, in order")}
      {list.groups.map((each, index) => draw(index, each.count, each.pass, subjectOf(each)))}
      {unlisted > 0 && <p class="muted">{`and ${countOf(unlisted, "smaller group")}`}</p>}
    </div>
  );
}

interface RowsProps {
  asked: ParentRef & { group: number | null };
  count: number;
  parent: ListedStep;
}

function Rows({ asked, count, parent }: RowsProps): JSX.Element {
  const { chosen, navigate } = useViewState();
  const viewport = useViewport();
  const { linesOnScreen } = viewport;
  const keyOf = ({ step }: InnerStep): string => `${parent.key}/${step.split(".").at(-1) ?? ""}`;
  const isAmongThem = asked.group === null && chosen.key !== parent.key;
  const scrolling = useScrolling(
    viewport.scroller,
    { slots: count, linesOnScreen, heightOf: () => 2 },
    { slot: isAmongThem ? Number(chosen.label.split(".").at(-1)) - 1 || 0 : 0, linesAbove: 4 },
  );
  useKeys(scrolling.keys);
  const first = scrolling.topSlot - (scrolling.topSlot % PAGE_ROWS);
  const pages = 1 + Math.ceil(linesOnScreen / 2 / PAGE_ROWS);
  const page = useRequest("innerSteps", { ...asked, first, count: pages * PAGE_ROWS });
  return (
    <VirtualList
      {...{ viewport, scrolling }}
      gutter={0}
      slots={count}
      attributes={{ class: "inside-rows", role: "list", "aria-label": "Inner steps" }}
    >
      {scrolling.shown.map(({ slot }) => {
        const row = page.value?.rows[slot - (page.asked?.first ?? 0)];
        return (
          <div key={slot} role="listitem" aria-current={row && keyOf(row) === chosen.key}>
            {row && <Row row={row} onOpen={() => navigate({ step: keyOf(row), view: "diff" })} />}
          </div>
        );
      })}
    </VirtualList>
  );
}

function Row({ row, onOpen }: { row: InnerStep; onOpen: () => void }): JSX.Element {
  const effect = effectOf(row) || (row.hasInner ? "has steps inside" : row.status);
  return (
    <button title={`${row.pass}\n${effect}`} data-status={row.status} onClick={onOpen}>
      <span class="inside-number">{row.step}</span>
      <span class="inside-name">{row.pass}</span>
      <span class="muted">
        {[subjectOf(row), row.line !== null && `line ${row.line}`].filter(Boolean).join(" · ")}
      </span>
      <span class="inside-effect">{effect}</span>
    </button>
  );
}
