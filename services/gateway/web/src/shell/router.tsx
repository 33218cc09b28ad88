import { createBrowserRouter, Navigate, type RouteObject } from "react-router";
import { Loading } from "@/ui";
import type { Feature, Route } from "./feature";
import { Home, InNovel, NotFound, RouteFailure, SignedIn } from "./layouts";
import { collect } from "./registry";
import { Settings } from "./Settings";

// The router fetches the first page's code at once, and meanwhile draws the shell, which asks for the session and the novel.
const routes = (pick: (feature: Feature) => Route[] | undefined): RouteObject[] =>
  collect(pick).map(({ path, page }) => ({
    path,
    lazy: { Component: async () => (await page()).default },
    HydrateFallback: Loading,
    ErrorBoundary: RouteFailure,
  }));

export const createRouter = () =>
  createBrowserRouter([
    ...routes((feature) => feature.publicRoutes),
    {
      Component: SignedIn,
      ErrorBoundary: RouteFailure,
      children: [
        { index: true, Component: Home },
        { path: "settings/:section?/*", Component: Settings, ErrorBoundary: RouteFailure },
        ...routes((feature) => feature.routes),
        {
          path: "novels/:novelId",
          Component: InNovel,
          children: [
            { index: true, element: <Navigate to="chat" replace /> },
            ...routes((feature) => feature.novelRoutes),
          ],
        },
        { path: "*", element: <NotFound /> },
      ],
    },
  ]);
