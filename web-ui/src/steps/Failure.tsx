import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { Explanations } from "../follow/Explanations";
import { useRequest } from "../hooks/useAnswer";
import { ProblemList } from "../messages";
import type { Step } from "../protocol";
import { copy, download, TaskButton } from "../saving";
import { CrashSites } from "./CrashSites";
import { useViewState } from "./viewState";
import type { ListedStep } from "./listedSteps";

const REPRODUCER = "reproducer.mlir";

interface FailureProps {
  step: ListedStep;
  record: Step;
  tool: string;
  /** Whether the diff or a graph follows it. */
  isAboveIR: boolean;
}

export function Failure({ step, record, tool, isAboveIR }: FailureProps): JSX.Element {
  const server = useServer();
  const { trace, capabilities } = useViewState();
  const [command, setCommand] = useState("");

  async function saveReproducer(): Promise<string> {
    const reproducer = await server.request("reproducer", { trace, step: step.number });
    setCommand(reproducer.command);
    return download(REPRODUCER, reproducer.text);
  }

  return (
    <div class="step-failure" role="alert">
      <div class="step-failure-heading">
        <h3 class="error">{`This ${step.replayed ? "step" : "pass"} ${step.status}${tool && ` in ${tool}`}${record.failedAsExpected ? ", as expected" : ""}`}</h3>
        {capabilities.canReplay && (
          <>
            <TaskButton
              title="Copy a shell command that holds this step's input, and runs this pass alone"
              run={async () => copy(await server.request("command", { trace, step: step.number }))}
            >
              Copy reproducer
            </TaskButton>
            <TaskButton
              title="A file with this step's input and this pass alone"
              run={saveReproducer}
            >
              Save reproducer
            </TaskButton>
          </>
        )}
      </div>
      {command && (
        <p class="muted failure-legend">
          In the folder where you saved it, run <code>{`${command} ${REPRODUCER}`}</code>
        </p>
      )}
      <Messages record={record} />
      {record.illegalLine !== undefined && (
        <IllegalOp step={step.number} line={record.illegalLine} />
      )}
      {isAboveIR && (
        <p class="muted failure-legend">
          {record.leftNoIR
            ? "It left no IR. Below is its input."
            : "Below is the IR as it left it. MLIR prints that in generic form if it is invalid."}
        </p>
      )}
    </div>
  );
}

export function Messages({ record }: { record: Step }): JSX.Element {
  return (
    <>
      <ProblemList problems={record.problems} />
      {record.output && <pre aria-label="What the pass printed">{record.output}</pre>}
      <CrashSites record={record} />
    </>
  );
}

function IllegalOp({ step, line }: { step: number; line: number }): JSX.Element {
  const { trace, select } = useViewState();
  const op = { step: step - 1, line };
  const explanations = useRequest("patterns", { trace, op, first: step, last: step });
  return (
    <div class="illegal-op">
      <button class="link" onClick={() => select(op)}>
        Show the op on which it gave up
      </button>
      <Explanations answer={explanations} />
    </div>
  );
}
