import { AccountContext, checkEntry, entry } from "./account/account";
import { Doorway, SignIn } from "./account/SignIn";
import { useStore } from "./lib/store";
import { ProblemNote } from "./ui/Note";
import { Workspace } from "./workspace/Workspace";

export function App() {
  const now = useStore(entry);
  switch (now.state) {
    case "checking":
      return null;
    case "unreachable":
      return (
        <Doorway title="askdb is not answering">
          <ProblemNote problem={now.problem} onRetry={checkEntry} />
        </Doorway>
      );
    case "out":
      return <SignIn methods={now.methods} reason={now.reason} />;
    case "in":
      return (
        <AccountContext value={now}>
          <Workspace />
        </AccountContext>
      );
  }
}
