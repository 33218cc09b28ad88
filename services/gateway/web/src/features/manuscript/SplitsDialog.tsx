import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useNovel } from "@/api/novels";
import { Button, Checkbox, Dialog, Loaded } from "@/ui";
import { saveAll } from "./autosave";
import { t } from "./strings";
import type { Structure } from "./structure";

interface Props {
  chapterId: string;
  structure: Structure;
  onClose: () => void;
}

export function SplitsDialog({ chapterId, structure, onClose }: Props) {
  const path = { novel_id: useNovel().id, chapter_id: chapterId };
  const splits = useQuery({
    queryKey: ["splits", chapterId],
    gcTime: 0,
    async queryFn() {
      await saveAll(path.novel_id);
      const route = "/api/v1/novels/{novel_id}/chapters/{chapter_id}/suggested-splits";
      return (await unwrap(api.GET(route, { params: { path } }))).items;
    },
  });
  function onSubmit(form: FormData) {
    const [first, ...rest] = splits.data?.filter((_, index) => form.has(`${index}`)) ?? [];
    if (first) structure.splitAt(chapterId, first, rest);
    onClose();
  }
  const actions = !!splits.data?.length && (
    <Button type="submit" variant="primary">
      {t.splitChosen}
    </Button>
  );
  return (
    <Dialog wide title={t.suggestSplits} {...{ actions, onClose, onSubmit }}>
      <Loaded query={splits}>
        {(items) => (
          <>
            <p className="muted">{items.length ? t.splitsLead : t.noSplits}</p>
            {items.map(({ opening }, index) => (
              <Checkbox key={index} name={`${index}`} defaultChecked label={<span className="serif">{opening}</span>} />
            ))}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
