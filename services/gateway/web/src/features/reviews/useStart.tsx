import { useNavigate } from "react-router";
import { api, unwrap } from "@/api/client";
import { SlowOnTrial } from "@/runs";
import { confirm } from "@/ui";
import { reviewLink, REVIEWS, useChange } from "./api";
import { t } from "./strings";

const roughly = (count: number) => Number(count.toPrecision(2));

export function useStart() {
  const navigate = useNavigate();
  const change = useChange();
  return () =>
    change.mutate(async (path) => {
      const { chapters, words, tokens, price } = await unwrap(api.GET(`${REVIEWS}/estimate`, { params: { path } }));
      const cost = price === null ? t.tokens(roughly(tokens)) : t.price(price);
      const body = (
        <>
          <p>
            {t.size(chapters, words)}. {cost} {t.asItStands}
          </p>
          <SlowOnTrial />
        </>
      );
      // An empty novel is refused at once, with the reason.
      if (words && !(await confirm({ title: t.askStart, body, action: t.begin }))) return;
      await unwrap(api.POST(REVIEWS, { params: { path } }));
      await navigate(reviewLink(path.novel_id));
    });
}
