import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useServer } from "../connection/connection";
import { Findings } from "../follow/Findings";
import { useRequest } from "../hooks/useAnswer";
import { ProblemList } from "../messages";
import type { Step } from "../protocol";
import { download, TaskButton } from "../saving";
import { useReading } from "./reading";
import type { Stage } from "./stages";

const REPRODUCER = "reproducer.mlir";

export function Failure({ stage, step }: { stage: Stage; step: Step }): JSX.Element {
  const server = useServer();
  const { trace, kind } = useReading();
  const [command, setCommand] = useState("");

  async function saveReproducer(): Promise<string> {
    const reproducer = await server.request("reproducer", { trace, step: stage.number });
    setCommand(reproducer.command);
    return download(REPRODUCER, reproducer.text);
  }

  return (
    <div class="step-failure" role="alert">
      <div class="step-failure-heading">
        <h3 class="error">{`This pass ${stage.status}`}</h3>
        {kind === "live" && (
          <>
            {command && <code class="muted">{`${command} ${REPRODUCER}`}</code>}
            <TaskButton
              title="A file with this step's input and this pass alone"
              run={saveReproducer}
            >
              Save reproducer
            </TaskButton>
          </>
        )}
      </div>
      <Messages step={step} />
      {step.illegalLine !== undefined && <IllegalOp step={stage.number} line={step.illegalLine} />}
      <p class="muted failure-legend">
        {step.leftNoIR
          ? "It left no IR. Below is its input."
          : "Below is the IR as it left it. MLIR prints that in generic form if it is invalid."}
      </p>
    </div>
  );
}

export function Messages({ step }: { step: Step }): JSX.Element {
  return (
    <>
      <ProblemList problems={step.problems} />
      {step.output && <pre aria-label="What the pass printed">{step.output}</pre>}
    </>
  );
}

function IllegalOp({ step, line }: { step: number; line: number }): JSX.Element {
  const { trace, select } = useReading();
  const op = { step: step - 1, line };
  const findings = useRequest("patterns", { trace, op, first: step, last: step });
  return (
    <div class="illegal-op">
      <button class="link" onClick={() => select(op)}>
        Show the op on which it gave up
      </button>
      <Findings answer={findings} />
    </div>
  );
}
