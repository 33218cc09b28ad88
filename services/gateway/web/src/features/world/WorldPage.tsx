import { Plus, Upload } from "lucide-react";
import { useState } from "react";
import { useNavigate, useParams } from "react-router";
import { useNovel } from "@/api/novels";
import { formatNumber } from "@/i18n";
import { Badge, Button, Page, Tabs } from "@/ui";
import { useWaiting, worldLink } from "./api";
import { EntityDialog } from "./EntityDialog";
import { Entries } from "./Entries";
import { ExtractionStatus, ReadButton, useExtraction } from "./Extraction";
import { ImportDialog } from "./ImportDialog";
import { Overview } from "./Overview";
import { Proposals } from "./Proposals";
import { t } from "./strings";
import { Summaries } from "./Summaries";
import "./world.css";

const SECTIONS = { overview: Overview, entries: Entries, proposals: Proposals, summaries: Summaries };
const IDS = Object.keys(SECTIONS) as (keyof typeof SECTIONS)[];

export default function WorldPage() {
  const novel = useNovel();
  const navigate = useNavigate();
  const params = useParams();
  const [dialog, setDialog] = useState<"entry" | "import" | null>(null);
  const extraction = useExtraction();
  const { undecided } = useWaiting();
  const section = IDS.find((id) => id === params.section) ?? "overview";
  const Section = SECTIONS[section];
  const tabs = IDS.map((id) => ({
    id,
    label: (
      <>
        {t.sections[id]} {id === "proposals" && undecided > 0 && <Badge tone="accent">{formatNumber(undecided)}</Badge>}
      </>
    ),
  }));
  const actions = (
    <>
      <ReadButton extraction={extraction} />
      <Button icon={Upload} onClick={() => setDialog("import")}>
        {t.importList}
      </Button>
      <Button icon={Plus} variant="primary" onClick={() => setDialog("entry")}>
        {t.newEntry}
      </Button>
    </>
  );
  return (
    <Page wide title={t.world} lead={t.lead} actions={actions}>
      <ExtractionStatus extraction={extraction} />
      <Tabs label={t.world} tabs={tabs} value={section} onChange={(id) => navigate(worldLink(novel.id, id))} />
      <Section />
      {dialog === "entry" && <EntityDialog onClose={() => setDialog(null)} />}
      {dialog === "import" && <ImportDialog onClose={() => setDialog(null)} />}
    </Page>
  );
}
