import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer, type Method, type Params, type Result } from "../connection/connection";
import { messageOf } from "../format";

export interface Answer<Question, Value> {
  /** Stays in place until a later answer comes, so that the page never blinks. */
  value: Value | undefined;
  /** The question that `value` answers. */
  asked: Question | undefined;
  /** Whether `asked` is the current question. */
  isCurrent: boolean;
  /** Why the current question has no answer. */
  error: string | null;
}

/**
 * Loads the answer to a question, which is plain data; null asks nothing. One load runs at a time,
 * since a browser has few connections, and only the newest question is asked next. An answer is
 * loaded again if it has `isComplete: false`, or if `version` has changed.
 */
export function useAnswer<Question, Value>(
  question: Question | null,
  load: (question: Question) => Promise<Value>,
  version?: number,
): Answer<Question, Value> {
  const key = question === null ? null : JSON.stringify([question, version]);
  const [success, setSuccess] = useState<{ key: string; asked: Question; value: Value }>();
  const [failure, setFailure] = useState<{ key: string; message: string }>();
  const isLoading = useRef(false);

  useLayoutEffect(() => {
    if (question === null || key === null || isLoading.current || failure?.key === key) return;
    if (success?.key === key && !isPartial(success.value)) return;
    isLoading.current = true;
    load(question).then(
      (value) => {
        isLoading.current = false;
        setFailure(undefined);
        setSuccess({ key, asked: question, value });
      },
      (error: unknown) => {
        isLoading.current = false;
        setFailure({ key, message: messageOf(error) });
      },
    );
  });

  return {
    value: success?.value,
    asked: success?.asked,
    isCurrent: success?.key === key,
    error: failure?.key === key ? failure.message : null,
  };
}

export function useRequest<M extends Method>(
  method: M,
  params: Params<M> | null,
  version?: number,
): Answer<Params<M>, Result<M>> {
  const server = useServer();
  return useAnswer(params, (asked) => server.request(method, asked), version);
}

function isPartial(value: unknown): boolean {
  return value instanceof Object && "isComplete" in value && value.isComplete === false;
}
