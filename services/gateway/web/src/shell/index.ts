export type { Feature, Slots } from "./feature";
export { links, type AskAbout, type Place } from "./links";
export { Slot } from "./Slot";
