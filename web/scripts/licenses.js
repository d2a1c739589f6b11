// Writes assets/licenses.txt: the notices of the packages that end up inside the program.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /node_modules\/(?:.*\/node_modules\/)?(?:@[^/]+\/)?[^/]+/;
const FROM_STYLES = ["node_modules/tailwindcss", "node_modules/@fontsource-variable/inter"];

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[sc]e/i.test(each));
  const text = file ? readFileSync(join(folder, file), "utf8") : "";
  return `== ${name} ${version} (${license})\n\n${text}`;
}

export const licenses = () => ({
  name: "licenses",
  generateBundle(_, bundle) {
    const folders = Object.values(bundle)
      .flatMap((chunk) => chunk.moduleIds ?? [])
      .flatMap((id) => PACKAGE_FOLDER.exec(id) ?? []);
    const source = [...new Set([...folders, ...FROM_STYLES])].sort().map(notice).join("\n");
    this.emitFile({ type: "asset", fileName: "assets/licenses.txt", source });
  },
});
