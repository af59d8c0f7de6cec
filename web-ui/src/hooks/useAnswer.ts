import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useServer, type Method, type Params, type Result } from "../connection/connection";
import { messageOf } from "../format";

export interface Answer<Question, Value> {
  /** Stays in place until a later answer comes, so that the page never blinks. */
  value: Value | undefined;
  /** The question that `value` answers. */
  asked: Question | undefined;
  /** Whether that is the present one. */
  isCurrent: boolean;
  /** Why the present question has no answer. */
  error: string | null;
}

/**
 * Loads the answer to a question of plain data; null asks nothing. One load runs at a time, since a
 * browser has few connections, so questions that are overtaken meanwhile are skipped. An answer
 * with `isComplete: false` is loaded again.
 */
export function useAnswer<Question, Value>(
  question: Question | null,
  load: (question: Question) => Promise<Value>,
): Answer<Question, Value> {
  const key = question === null ? null : JSON.stringify(question);
  const [success, setSuccess] = useState<{ key: string; asked: Question; value: Value }>();
  const [failure, setFailure] = useState<{ key: string; message: string }>();
  const isLoading = useRef(false);

  useLayoutEffect(() => {
    if (question === null || key === null || isLoading.current || failure?.key === key) return;
    if (success?.key === key && !isUnfinished(success.value)) return;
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

/** `version` is for an answer that changes while its parameters do not. */
export function useRequest<M extends Method>(
  method: M,
  params: Params<M> | null,
  version?: number,
): Answer<Params<M>, Result<M>> {
  const server = useServer();
  return useAnswer<Params<M>, Result<M>>(params && { ...params, version }, (asked) =>
    server.request(method, asked),
  );
}

function isUnfinished(value: unknown): boolean {
  return value instanceof Object && "isComplete" in value && value.isComplete === false;
}
