export { Button, cx, IconButton, Spinner } from "./Button";
export { confirm, Dialog, FormDialog, promptText, textOf } from "./Dialog";
export { Badge, EmptyState, ErrorNotice, Loaded, Loading, Notice, Progress, type Tone } from "./feedback";
export {
  Checkbox,
  FileDrop,
  SearchField,
  Select,
  Switch,
  TextArea,
  TextField,
  type Option,
  type SelectProps,
} from "./fields";
export { Menu, MenuItem } from "./Menu";
export { Page, Section, useTitle } from "./Page";
export { createStore, useDebounced } from "./store";
export { Tabs } from "./Tabs";
export { copyText, toast, toastError } from "./toast";
