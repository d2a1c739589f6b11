import { createRoot } from "react-dom/client";

import { watchEntry } from "./account/account";
import { App } from "./App";
import { followTheme } from "./lib/screen";
import { Boundary } from "./ui/Boundary";

followTheme();
watchEntry();

const page = document.getElementById("page");
if (page) {
  createRoot(page).render(
    <Boundary>
      <App />
    </Boundary>,
  );
}
