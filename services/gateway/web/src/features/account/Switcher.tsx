import { useMutation } from "@tanstack/react-query";
import { Armchair } from "lucide-react";
import { useSession } from "@/api/session";
import { Menu, MenuItem } from "@/ui";
import "./account.css";
import { enterWorkspace } from "./auth";
import { t } from "./strings";

export default function Switcher() {
  const { workspace, workspaces } = useSession();
  const enter = useMutation({ mutationFn: enterWorkspace });
  return (
    <Menu
      className="account-switcher"
      icon={Armchair}
      label={`${t.switchWorkspace}: ${workspace.name}`}
      trigger={<span className="truncate desktop-only">{workspace.name}</span>}
    >
      {workspaces.map(({ id, name, role }) => (
        <MenuItem key={id} checked={id === workspace.id} hint={t.roles[role]} onSelect={() => enter.mutate(id)}>
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}
