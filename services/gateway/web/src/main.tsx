import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/literata/opsz.css";
import "@fontsource-variable/literata/opsz-italic.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./ui/overlays.css";
import "./ui/ui.css";
import "./shell/shell.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { Palette } from "lucide-react";
import { Suspense } from "react";
import { createRoot } from "react-dom/client";
import { RouterProvider } from "react-router/dom";
import { addProblemTexts } from "./api/problems";
import { queryClient } from "./api/queries";
import { language } from "./i18n";
import { runProblems } from "./runs/problems";
import type { Feature } from "./shell";
import { collect, register } from "./shell/registry";
import { createRouter } from "./shell/router";
import { t } from "./shell/strings";
import { setTheme, theme } from "./shell/theme";
import { Questions } from "./ui/Dialog";
import { Toasts } from "./ui/toast";

register([
  {
    settings: [
      { id: "appearance", label: t.appearance, icon: Palette, order: 0, page: () => import("./shell/Appearance") },
    ],
  },
  ...Object.values(import.meta.glob<Feature>("./features/*/index.tsx", { eager: true, import: "default" })),
]);
addProblemTexts(runProblems);
collect((feature) => feature.problems).forEach(addProblemTexts);

document.documentElement.lang = language;
setTheme(theme.get());

// A file dropped beside its target would replace the page.
for (const type of ["dragover", "drop"] as const)
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());

createRoot(document.getElementById("root")!).render(
  <QueryClientProvider client={queryClient}>
    <Suspense>
      <RouterProvider router={createRouter()} />
    </Suspense>
    <Questions />
    <Toasts />
  </QueryClientProvider>,
);
