// Writes dist/page.pack, which src/server/page/pack.c reads. Each file is five fields that end in
// NUL (path, type, whether it is immutable, plain size, packed size), then its bytes in gzip.
import { readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".woff2": "font/woff2",
};
const HASHED = /-[\w-]{8}\.\w+$/;

function entry(folder, path) {
  const type = TYPES[extname(path)];
  if (!type) throw new Error(`${path} has no known media type`);
  const plain = readFileSync(join(folder, path));
  const packed = gzipSync(plain, { level: 9 });
  const fields = [path, type, HASHED.test(path), plain.length, packed.length];
  return Buffer.concat([Buffer.from(fields.join("\0") + "\0"), packed]);
}

export const pack = () => ({
  name: "pack",
  writeBundle({ dir }, bundle) {
    const entries = Object.keys(bundle).map((path) => entry(dir, path));
    writeFileSync(join(dir, "page.pack"), Buffer.concat(entries));
  },
});
