import { useSyncExternalStore } from "react";

/** A value that outlives components, such as a question that runs while another page is shown. */
export class Store<T> {
  private readonly listeners = new Set<() => void>();

  constructor(private value: T) {}

  readonly get = () => this.value;

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  set(value: T) {
    this.value = value;
    this.listeners.forEach((listener) => listener());
  }

  update(change: (value: T) => T) {
    this.set(change(this.value));
  }
}

export const useStore = <T>(store: Store<T>) => useSyncExternalStore(store.subscribe, store.get);
