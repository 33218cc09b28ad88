import { PackageOpen } from "lucide-react";
import { useNavigate } from "react-router";
import { Button } from "@/ui";
import { t } from "./strings";

export default function FromArchive() {
  const navigate = useNavigate();
  return (
    <Button variant="ghost" icon={PackageOpen} onClick={() => navigate("/settings/portable")}>
      {t.fromArchive}
    </Button>
  );
}
