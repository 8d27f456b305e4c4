import { Clapperboard, Menu, MessageSquare } from "lucide-react";
import { useCallback, useContext, useEffect, useRef, useState, type RefObject } from "react";
import { newId } from "rind/client";
import { components, LinkTarget } from "rind/components";
import { RindProvider, useRind } from "rind/react";
import { RindUIProvider } from "rind/ui";
import { ClientContext, useResource } from "./api.js";
import { episodeIn, lastThreadBeside, rememberBeside, showChat, showStoryboard } from "./beside.js";
import { Chat, StatusLine } from "./chat.js";
import { PictureViewer } from "./picture.js";
import { EpisodeScreen } from "./episode/screen.js";
import { fileHref, fileView } from "./file.js";
import { useKeptFocus } from "./keyboard.js";
import type { Project } from "./records.js";
import { href, readRoute, type Route } from "./route.js";
import { Sidebar } from "./sidebar.js";
import { useThreads } from "./threads.js";
import { views } from "./views.js";

interface OpenChat {
  id: string;
  /** Whether it was opened as a new thread. */
  fresh: boolean;
  /** The episode that it was last opened beside. */
  episode: string | undefined;
}

/** The chat of the thread that an address names, or else the one last used beside its episode, or else a new one. */
function chatOf(route: Route): OpenChat {
  const episode = episodeIn(route);
  const thread = route.thread ?? (episode ? lastThreadBeside(episode) : undefined);
  return { id: thread ?? newId(), fresh: thread === undefined, episode };
}

/** The chat after a move to route. thread is the open chat's, unless it is still new. */
function chatAfter(route: Route, open: OpenChat, thread: string | undefined): OpenChat {
  const episode = episodeIn(route);
  if (route.view && !episode) return open;
  const unnamedInSamePlace = !route.thread && episode === open.episode;
  if (unnamedInSamePlace && (episode || !thread)) return open;
  return chatOf(route);
}

/** Keeps the chat open while other pages are read, so a draft and a run in progress are there on return. */
export function Shell() {
  const client = useContext(ClientContext);
  const [route, setRoute] = useState(readRoute);
  const [chat, setChat] = useState(() => chatOf(route));
  const current = useRef(route.thread);
  useEffect(() => {
    const follow = () => {
      const next = readRoute();
      const thread = current.current;
      setRoute(next);
      setChat((open) => chatAfter(next, open, thread));
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const loadImage = useCallback(
    async (path: string, signal: AbortSignal) => (await client.request(`/image?path=${encodeURIComponent(path)}`, { signal })).blob(),
    [client],
  );
  return (
    <RindProvider client={client} threadId={chat.id}>
      <RindUIProvider components={components} loadImage={loadImage}>
        <LinkTarget value={fileHref}>
          <PictureViewer><Layout route={route} current={current} chat={chat} /></PictureViewer>
        </LinkTarget>
      </RindUIProvider>
    </RindProvider>
  );
}

function Layout({ route, current, chat }: { route: Route; current: RefObject<string | undefined>; chat: OpenChat }) {
  const { threadId, messages, streaming, refresh } = useRind();
  const version = `${String(streaming)} ${messages.length}`;
  const [modeChanges, setModeChanges] = useState(0);
  const project = useResource<Project>(`/project?thread=${encodeURIComponent(threadId)}`, `${version} ${modeChanges}`).value;
  const threads = useThreads(version);
  const listed = threads.list.find(({ id }) => id === threadId);
  // Commands alone, such as picking a model, leave a thread new.
  const begun = listed !== undefined || messages.some(({ sending, events }) => !sending && events.some(({ type }) => type === "user:text"));
  const thread = begun || !chat.fresh ? threadId : undefined;
  const [menuOpen, setMenuOpen] = useState(false);
  const view = [...views, fileView].find(({ name }) => name === route.view);
  // An episode has the chat beside it or, on a narrow screen, in its place.
  const episode = episodeIn(route);
  const chatting = route.pane === "chat";
  const newDraftKey = chat.episode ? `new thread beside ${chat.episode}` : "new thread";
  const title = episode ?? view?.title ?? (listed?.title ?? "New thread");

  // A new thread gets its address with its first message, so a reload finds it.
  useEffect(() => {
    current.current = thread;
    if (!thread) return;
    if (episode) rememberBeside(episode, thread);
    const here = readRoute();
    const showsChat = !here.view || episode !== undefined;
    if (showsChat && here.item === route.item && !here.thread) history.replaceState(history.state, "", href({ ...here, thread }));
  }, [current, thread, episode, route]);
  // Another tab, or the terminal, may have gone on with the thread.
  const updated = listed?.updated;
  useEffect(() => {
    if (updated && !streaming) void refresh();
    // eslint-disable-next-line react-hooks/exhaustive-deps -- a run that is being followed needs no second reader
  }, [updated, refresh]);
  useKeptFocus();
  useEffect(() => {
    document.title = `${title} · ${project?.project || "rind"}`;
  }, [title, project]);

  return (
    <div className="shell" data-menu={menuOpen} data-beside={episode && (chatting ? "chat" : "episode")} onKeyDown={(event) => event.key === "Escape" && setMenuOpen(false)}>
      <Sidebar project={project} threads={threads} view={episode ? "spaces" : view?.name} thread={thread} onLeave={() => setMenuOpen(false)} />
      <main>
        <header className="top">
          <button type="button" className="rind-button menu" data-variant="ghost" data-size="icon" aria-label="Menu" aria-expanded={menuOpen}
            onClick={() => setMenuOpen(!menuOpen)}>
            <Menu size={19} />
          </button>
          <h1 className="rind-clip">{title}</h1>
          {project && !view && <StatusLine project={project} />}
          {episode && (
            <button type="button" className="rind-button swap" data-variant="outline" data-size="sm" onClick={chatting ? showStoryboard : showChat}>
              {chatting ? <><Clapperboard size={15} />Storyboard</> : <><MessageSquare size={15} />Chat</>}
            </button>
          )}
        </header>
        {episode && <EpisodeScreen key={episode} name={episode} />}
        <div className="chat" hidden={view !== undefined}>
          <Chat key={threadId} project={project} draftKey={thread ?? newDraftKey} besideEpisode={episode !== undefined}
            onModeChanged={() => setModeChanges(modeChanges + 1)} />
        </div>
        {view && (
          <div className="page" key={href(route)} tabIndex={0} role="region" aria-label={view.title}><view.Page item={route.item} /></div>
        )}
      </main>
    </div>
  );
}
