import { BookOpen, PanelLeft } from "lucide-react";
import { useCallback, useEffect, useRef, useState, useSyncExternalStore } from "react";
import { Navigate, useLocation, useNavigate, useParams } from "react-router";
import { useNovel } from "@/api/novels";
import { links, type AskAbout, type Place } from "@/shell";
import { cx, ErrorNotice, IconButton, Loading } from "@/ui";
import { NEW, useConversations } from "./api";
import "./chat.css";
import "./messages.css";
import { OpenPassage } from "./citations";
import { Conversation } from "./Conversation";
import { Reader } from "./Reader";
import { readable } from "./scenes";
import { Sidebar } from "./Sidebar";
import { t } from "./strings";

function onResize(listener: () => void) {
  addEventListener("resize", listener);
  return () => removeEventListener("resize", listener);
}

const useNarrowerThan = (width: number) => useSyncExternalStore(onResize, () => innerWidth <= width);

function MostRecent() {
  const novel = useNovel();
  const list = useConversations(novel.id, "");
  if (list.error)
    return (
      <div className="page">
        <ErrorNotice error={list.error} onRetry={list.refetch} />
      </div>
    );
  if (!list.data || list.isFetching) return <Loading />;
  return <Navigate to={links.chat(novel.id, list.data[0]?.id ?? NEW)} replace />;
}

export default function ChatPage() {
  const novel = useNovel();
  const navigate = useNavigate();
  const { conversationId } = useParams();
  const visit = useLocation();
  const box = useRef<HTMLTextAreaElement>(null);
  const lastPlace = useRef<Place>(null);
  const [drawer, setDrawer] = useState(false);
  const [place, setPlace] = useState<Place | null>(null);
  const [about, setAbout] = useState(visit.state as AskAbout | null);
  // A new chat gets its id with its first question. Keeping its key keeps the focus and the answer under way.
  const [born, setBorn] = useState({ id: "", key: "" });
  const key = conversationId === NEW ? visit.key : conversationId === born.id ? born.key : conversationId;
  const onePane = useNarrowerThan(900);
  const compact = useNarrowerThan(place ? 1500 : 900);

  useEffect(() => {
    if (drawer) document.querySelector<HTMLElement>(".chat-sidebar a")?.focus();
  }, [drawer]);

  /** The open scene goes with the next question, unless a selection already does. */
  const read = useCallback((next: Place | null) => {
    lastPlace.current = next ?? lastPlace.current;
    setPlace(next);
    setAbout((now) => (now?.selection ? now : next && { sceneId: next.sceneId }));
  }, []);

  function toggleReader() {
    const first = readable(novel)[0]?.scenes[0]?.id ?? "";
    read(place ? null : { sceneId: about?.sceneId ?? lastPlace.current?.sceneId ?? first });
  }

  function ask(sceneId: string, selection?: string) {
    setAbout({ sceneId, selection });
    if (onePane) setPlace(null);
    requestAnimationFrame(() => box.current?.focus());
  }

  return (
    <div className={cx("chat", place && "reading", compact && "compact", drawer && "drawer-open")}>
      <Sidebar onClose={() => setDrawer(false)} />
      <div className="chat-scrim" onClick={() => setDrawer(false)} />
      {conversationId ? (
        <OpenPassage value={read}>
          <Conversation
            key={key}
            id={conversationId}
            box={box}
            about={about}
            onAbout={setAbout}
            readerOpen={!!place}
            before={
              <IconButton
                small
                className="chat-drawer-only"
                icon={PanelLeft}
                label={t.conversations}
                onClick={() => setDrawer(true)}
              />
            }
            after={
              <IconButton
                small
                icon={BookOpen}
                label={t.showManuscript}
                aria-pressed={!!place}
                onClick={toggleReader}
              />
            }
            onCreated={(id) => {
              setBorn({ id, key: visit.key });
              void navigate(links.chat(novel.id, id), { replace: true });
            }}
          />
        </OpenPassage>
      ) : (
        <MostRecent />
      )}
      {place && <Reader place={place} onPlace={read} onAsk={(selection) => ask(place.sceneId, selection)} />}
    </div>
  );
}
