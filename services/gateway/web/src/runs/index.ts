export { RunStatus, StopButton } from "./RunStatus";
export { isOpen, type RunState } from "./state";
export { useRun, type Run } from "./useRun";
