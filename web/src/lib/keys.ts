import type { KeyboardEvent } from "react";

/** The key belongs to an input method. Safari says so only by the old code. */
export const isComposing = ({ nativeEvent }: KeyboardEvent) =>
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  nativeEvent.isComposing || nativeEvent.keyCode === 229;
