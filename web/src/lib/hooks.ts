import { useCallback, useEffect, useState } from "react";

import { type Problem, toProblem } from "../api/problem";

export interface Loaded<T> {
  data?: T;
  problem?: Problem;
  isLoading: boolean;
  reload: () => void;
}

/** Calls `load` whenever it changes. The last data stays until the next arrives. */
export function useLoad<T>(load: (signal: AbortSignal) => Promise<T>): Loaded<T> {
  const [attempt, setAttempt] = useState(0);
  const [last, setLast] = useState<{
    load: unknown;
    attempt: number;
    data?: T;
    problem?: Problem;
  }>();

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    load(signal).then(
      (data) => signal.aborted || setLast({ load, attempt, data }),
      (error: unknown) =>
        signal.aborted ||
        setLast((before) => ({ load, attempt, data: before?.data, problem: toProblem(error) })),
    );
    return () => controller.abort();
  }, [load, attempt]);

  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  const isLoading = last?.load !== load || last.attempt !== attempt;
  return {
    data: last?.data,
    problem: isLoading ? undefined : last.problem,
    isLoading,
    reload,
  };
}

/** For work that a person starts, one piece at a time. Leaving the screen cancels it. */
export function useAction() {
  const [running, setRunning] = useState<AbortController>();
  const [problem, setProblem] = useState<Problem>();

  useEffect(() => () => running?.abort(), [running]);

  const run = (work: (signal: AbortSignal) => Promise<unknown>) => {
    if (running) return;
    const controller = new AbortController();
    setRunning(controller);
    setProblem(undefined);
    work(controller.signal)
      .catch((error: unknown) => controller.signal.aborted || setProblem(toProblem(error)))
      .finally(() => setRunning(undefined));
  };
  return { run, stop: () => running?.abort(), isBusy: running !== undefined, problem };
}

/** The text, once typing has paused. */
export function useSettled(text: string) {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), 150);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** Whether the element is within a screen of the visible part of the conversation, or has been. */
export function useHasBeenNear(element: Element | null) {
  const [hasBeenNear, setHasBeenNear] = useState(false);
  useEffect(() => {
    if (!element || hasBeenNear) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setHasBeenNear(true),
      { root: element.closest("[data-scroller]"), rootMargin: "100% 0px" },
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, [element, hasBeenNear]);
  return hasBeenNear;
}

/** Zero until it is known. */
export function useWidth(element: Element | null) {
  const [width, setWidth] = useState(0);
  useEffect(() => {
    if (!element) return;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return width;
}
