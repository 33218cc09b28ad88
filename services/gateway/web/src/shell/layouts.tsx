import { useQuery } from "@tanstack/react-query";
import { BookX, CircleAlert } from "lucide-react";
import { useEffect } from "react";
import { Link, Navigate, Outlet, useLocation, useParams, useRouteError } from "react-router";
import { NovelContext, novelQuery } from "@/api/novels";
import { errorText, hasCode } from "@/api/problems";
import { lostSession } from "@/api/queries";
import { activateNovel, sessionQuery, useSession } from "@/api/session";
import { Button, EmptyState, Loading, Notice } from "@/ui";
import { links } from "./links";
import { Slot } from "./Slot";
import { t } from "./strings";
import { TopBar } from "./TopBar";

const Reload = () => (
  <Button small onClick={() => location.reload()}>
    {t.reload}
  </Button>
);

function Failure({ error }: { error: unknown }) {
  return (
    <EmptyState icon={CircleAlert} title={t.broken} action={<Reload />}>
      {errorText(error)}
    </EmptyState>
  );
}

export const RouteFailure = () => <Failure error={useRouteError()} />;

export function NotFound({ title = t.notFound }: { title?: string }) {
  return (
    <EmptyState
      icon={BookX}
      title={title}
      action={
        <Link className="button" to={links.library}>
          {t.toLibrary}
        </Link>
      }
    />
  );
}

export function SignedIn() {
  const session = useQuery(sessionQuery);
  const lost = lostSession.useValue();
  const { pathname } = useLocation();
  if (!session.data) {
    if (!hasCode(session.error, "not_signed_in"))
      return session.error ? <Failure error={session.error} /> : <Loading />;
    return pathname === "/sign-in" ? (
      <EmptyState title="Roomy">{t.signIn}</EmptyState>
    ) : (
      <Navigate to="/sign-in" replace />
    );
  }
  return (
    <div className="shell">
      <a href="#main" className="skip button">
        {t.skip}
      </a>
      <TopBar />
      <div className="banners">
        {lost && (
          <Notice tone="warn" action={<Reload />}>
            {errorText(lost)}
          </Notice>
        )}
        <Slot name="shell.banner" />
      </div>
      <main id="main" tabIndex={-1}>
        <Outlet />
      </main>
    </div>
  );
}

export function Home() {
  const novelId = useSession().active_novel_id;
  return <Navigate to={novelId ? links.chat(novelId) : links.library} replace />;
}

/** Opening a novel's page chooses that novel, once. A later choice in another tab is for the gateway's guard to catch. */
export function InNovel() {
  const { novelId = "" } = useParams();
  const novel = useQuery(novelQuery(novelId));
  useEffect(() => {
    // If this fails, the guard refuses the next question and the page offers the same switch again.
    activateNovel(novelId).catch(() => undefined);
  }, [novelId]);
  if (novel.data)
    return (
      <NovelContext key={novelId} value={novel.data}>
        <Outlet />
      </NovelContext>
    );
  if (hasCode(novel.error, "novel_not_found")) return <NotFound title={errorText(novel.error)} />;
  return novel.error ? <Failure error={novel.error} /> : <Loading />;
}
