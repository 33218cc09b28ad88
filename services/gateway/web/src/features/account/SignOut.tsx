import { useMutation } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { api, unwrap } from "@/api/client";
import { useSession } from "@/api/session";
import { MenuItem } from "@/ui";
import { startAfresh } from "./auth";
import { t } from "./strings";

export default function SignOut() {
  const { user } = useSession();
  const signOut = useMutation({ mutationFn: () => unwrap(api.DELETE("/api/v1/session")), onSuccess: startAfresh });
  return (
    <>
      <hr />
      <MenuItem icon={LogOut} hint={user.email ?? user.name} onSelect={() => signOut.mutate()}>
        {t.signOut}
      </MenuItem>
    </>
  );
}
