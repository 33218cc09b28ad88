import type { Feature } from "@/shell";
import { problems } from "./problems";

export default {
  routes: [{ path: "library", page: () => import("./LibraryPage") }],
  novelRoutes: [{ path: "details", page: () => import("./DetailsPage") }],
  problems,
} satisfies Feature;
