// `node build.js app [DIR]` bundles the browser app; `node build.js test` compiles the tests into .test.
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const [target, outdir = "../internal/front/webapp/dist"] = process.argv.slice(2);

if (target === "test") {
  rmSync(".test", { recursive: true, force: true });
  await build({
    entryPoints: ["test/*.ts", "test/*.tsx"],
    outdir: ".test",
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    sourcemap: "inline",
    ignoreAnnotations: true,
  });
} else {
  const { metafile } = await build({
    entryPoints: [
      { in: "app/main.tsx", out: "app" },
      { in: "app/app.css", out: "app" },
    ],
    outdir,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    legalComments: "none",
    metafile: true,
    banner: { js: "// Built from web/ by `npm run bundle`. Bundled libraries are listed in licenses.txt." },
  });
  for (const name of ["index.html", "icon.svg"]) copyFileSync(`app/${name}`, `${outdir}/${name}`);
  const folders = new Set(Object.keys(metafile.inputs).flatMap((path) => /^node_modules\/[^/]+/.exec(path) ?? []));
  const licenses = [...folders].sort().map((folder) => {
    const file = readdirSync(folder).find((name) => /^license/i.test(name));
    return `== ${folder.split("/")[1]} ==\n\n${readFileSync(`${folder}/${file}`, "utf8").trim()}\n`;
  });
  writeFileSync(`${outdir}/licenses.txt`, licenses.join("\n"));
}
