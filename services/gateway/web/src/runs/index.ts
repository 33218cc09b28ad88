import "./runs.css";

export { ModelLink, RunError, SlowOnTrial, TrialNotice } from "./model";
export { RunStatus, Waiting } from "./RunStatus";
export { isOpen, type RunState } from "./state";
export { PanelButton, StatusLine } from "./StatusLine";
export { roleName, scopeName } from "./strings";
export { useRun, type Run } from "./useRun";
