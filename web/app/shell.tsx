import { Clapperboard, Menu, MessageSquare } from "lucide-react";
import { useCallback, useContext, useEffect, useRef, useState, type RefObject } from "react";
import type { Thread } from "rind/client";
import { components } from "rind/components";
import { RindProvider, useRind } from "rind/react";
import { RindUIProvider } from "rind/ui";
import { ClientContext, useResource } from "./api.js";
import { Chat, StatusLine } from "./chat.js";
import { PictureViewer } from "./picture.js";
import { EpisodeScreen } from "./episode/screen.js";
import type { Project } from "./records.js";
import { href, readRoute, type Route } from "./route.js";
import { Sidebar } from "./sidebar.js";
import { views } from "./views.js";

/** Keeps the chat open while other pages are read, so a draft and a run in progress are there on return. */
export function Shell() {
  const client = useContext(ClientContext);
  const [route, setRoute] = useState(readRoute);
  const [chat, setChat] = useState({ key: 0, thread: route.thread });
  const current = useRef(route.thread);
  useEffect(() => {
    const follow = () => {
      const next = readRoute();
      setRoute(next);
      if (!next.view && next.thread !== current.current) setChat(({ key }) => ({ key: key + 1, thread: next.thread }));
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const loadImage = useCallback(
    async (path: string, signal: AbortSignal) => (await client.request(`/image?path=${encodeURIComponent(path)}`, { signal })).blob(),
    [client],
  );
  return (
    <RindProvider key={chat.key} client={client} threadId={chat.thread}>
      <RindUIProvider components={components} loadImage={loadImage}>
        <PictureViewer><Layout route={route} current={current} /></PictureViewer>
      </RindUIProvider>
    </RindProvider>
  );
}

function Layout({ route, current }: { route: Route; current: RefObject<string | undefined> }) {
  const { threadId, messages, streaming } = useRind();
  const begun = messages.some((message) => !message.sending);
  const thread = begun ? threadId : route.view ? undefined : route.thread;
  const version = `${String(streaming)} ${messages.length}`;
  const project = useResource<Project>(`/project?thread=${encodeURIComponent(threadId)}`, version).value;
  const threads = useResource<{ threads: Thread[] }>("/threads", version).value?.threads ?? [];
  const [menuOpen, setMenuOpen] = useState(false);
  const view = views.find(({ name }) => name === route.view);
  // An episode has the chat beside it or, on a narrow screen, in its place.
  const episode = route.view === "episode" ? route.item : undefined;
  const [chatting, setChatting] = useState(false);
  const title = episode ?? view?.title ?? (threads.find(({ id }) => id === threadId)?.title || "New thread");

  // A new thread gets its address with its first event, so a reload finds it.
  useEffect(() => {
    current.current = thread;
    const here = readRoute();
    if (thread && (!here.view || episode)) history.replaceState(null, "", href({ ...here, thread }));
  }, [current, thread, episode]);
  useEffect(() => {
    document.title = `${title} · ${project?.project ?? "rind"}`;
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
            <button type="button" className="rind-button swap" data-variant="outline" data-size="sm" onClick={() => setChatting(!chatting)}>
              {chatting ? <><Clapperboard size={15} />Storyboard</> : <><MessageSquare size={15} />Chat</>}
            </button>
          )}
        </header>
        {episode && <EpisodeScreen key={episode} name={episode} />}
        <div className="chat" hidden={view !== undefined}><Chat project={project} /></div>
        {view && (
          <div className="page" key={href(route)} tabIndex={0} role="region" aria-label={view.title}><view.Page item={route.item} /></div>
        )}
      </main>
    </div>
  );
}
