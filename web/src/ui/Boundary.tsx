import { Component, type ReactNode } from "react";

import { type Problem, toProblem } from "../api/problem";
import { ProblemNote } from "./Note";

/** Keeps a part that cannot be drawn from blanking the rest of the page. */
export class Boundary extends Component<{ children: ReactNode }, { problem?: Problem }> {
  override state: { problem?: Problem } = {};

  static getDerivedStateFromError(error: unknown) {
    return { problem: toProblem(error) };
  }

  override render() {
    const { problem } = this.state;
    if (!problem) return this.props.children;
    return <ProblemNote problem={problem} onRetry={() => this.setState({ problem: undefined })} />;
  }
}
