import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const gateway = process.env.ROOMY_URL ?? "http://127.0.0.1:8000";

/** Imports each icon from its own file. The package's index has two thousand, and reading them doubles the build. */
function directIcons() {
  const index = readFileSync(new URL("node_modules/lucide-react/dist/esm/lucide-react.mjs", import.meta.url), "utf8");
  const files = new Map();
  for (const [, names, file] of index.matchAll(/export \{(.+)\} from '\.(\/icons\/.+)'/g))
    for (const [, name] of names.matchAll(/as (\w+)/g)) files.set(name, `lucide-react/dist/esm${file}`);
  const direct = (entry) => {
    const [name, local = name] = entry.split(/\s+as\s+/);
    return files.has(name) ? `import ${local} from "${files.get(name)}";` : `import { ${entry} } from "lucide-react";`;
  };
  return {
    name: "direct-icons",
    apply: "build",
    transform: (code) =>
      code.replace(/import \{([^}]+)\} from "lucide-react";/g, (_, names) =>
        names
          .match(/\w+(\s+as\s+\w+)?/g)
          .map(direct)
          .join(""),
      ),
  };
}

export default defineConfig({
  plugins: [directIcons()],
  cacheDir: ".cache/vite",
  resolve: { alias: { "@": fileURLToPath(new URL("src", import.meta.url)) } },
  server: { proxy: { "/api": gateway, "/auth": gateway } },
  build: {
    outDir: "../roomy_gateway/static",
    emptyOutDir: true,
    // The content policy allows no data: URLs.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    rollupOptions: {
      // Otherwise each icon or hook that two pages share is a request of its own.
      output: { manualChunks: (id) => (/node_modules\/(lucide-react|@tanstack)\//.test(id) ? "shared" : undefined) },
      onwarn: (warning, warn) => warning.code === "MODULE_LEVEL_DIRECTIVE" || warn(warning),
    },
  },
});
