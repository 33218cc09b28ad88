import { createElement } from "react";
import { createBrowserRouter, Navigate, type RouteObject } from "react-router";
import type { Feature, Lazy, Route } from "./feature";
import { Home, InNovel, NotFound, RouteFailure, SignedIn } from "./layouts";
import { collect, componentOf, preload } from "./registry";
import { Settings } from "./Settings";

const routes = (pick: (feature: Feature) => Route[] | undefined): RouteObject[] =>
  collect(pick).map(({ path, page }) => ({
    path,
    handle: page,
    Component: () => createElement(componentOf(page)),
    ErrorBoundary: RouteFailure,
  }));

export function createRouter() {
  const router = createBrowserRouter([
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
  // The first page's code loads beside the session and the novel, not after them.
  for (const { route } of router.state.matches) if (route.handle) preload(route.handle as Lazy);
  return router;
}
