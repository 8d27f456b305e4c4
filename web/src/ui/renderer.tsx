"use client";
import { Component, createContext, createElement, memo, useContext, useMemo, type ComponentType, type ReactNode } from "react";
import type { Input } from "../client/index.js";
import { RindContext } from "../react/context.js";
import type { NodeProps, UINode } from "./nodes.js";
import { Question, questionId } from "./question.js";

/** What the component for a node type is given. */
export type Drawn<Type extends keyof NodeProps> = NodeProps[Type] & { id?: string; children?: ReactNode };

/** Components by node type: any of the standard ones, and any of the program's own. */
export type ComponentMap = { [Type in keyof NodeProps]?: ComponentType<Drawn<Type>> } & Record<string, ComponentType<never> | undefined>;

export interface RindUI {
  components: ComponentMap;
  /** Sends a control's event, and says whether it was taken. The default is the RindProvider's send. */
  onAction: (event: Input) => Promise<boolean>;
  /** Fetches an image that the browser can't ask for itself, as when it needs a token. */
  loadImage?: (src: string, signal: AbortSignal) => Promise<Blob>;
  /** Shows an image at full size. With it, images can be pressed. */
  openImage?: (src: string, alt: string) => void;
}

const UIContext = createContext<RindUI | undefined>(undefined);

/** Says how nodes are drawn. Inside another, it changes only what it is given. */
export function RindUIProvider({ components, onAction, loadImage, openImage, children }: Partial<RindUI> & { children: ReactNode }) {
  const outer = useContext(UIContext);
  const send = useContext(RindContext)?.send;
  const value = useMemo<RindUI>(
    () => ({
      components: { ...outer?.components, ...components },
      onAction: onAction ?? outer?.onAction ?? send ?? (() => Promise.resolve(false)),
      loadImage: loadImage ?? outer?.loadImage,
      openImage: openImage ?? outer?.openImage,
    }),
    [outer, components, onAction, loadImage, openImage, send],
  );
  return <UIContext value={value}>{children}</UIContext>;
}

export function useRindUI(): RindUI {
  const ui = useContext(UIContext);
  if (!ui) throw new Error("rind's components need a RindUIProvider above them");
  return ui;
}

/** Draws a node and all under it. A tree that can't be drawn shows a note, and the page goes on. */
export const RindRenderer = memo(function RindRenderer({ node }: { node: UINode }) {
  return (
    <Boundary node={node}>
      <Root node={node} />
    </Boundary>
  );
});

function Root({ node }: { node: UINode }) {
  const { onAction } = useRindUI();
  if (!questionId(node)) return <Tree node={node} />;
  return (
    <Question node={node} send={onAction}>
      {(shown, answer) => <RindUIProvider onAction={answer}><Tree node={shown} /></RindUIProvider>}
    </Question>
  );
}

function Tree({ node }: { node: UINode }) {
  const { components } = useRindUI();
  const component = Object.hasOwn(components, node.type) && (components[node.type] as ComponentType | undefined);
  if (!component) return <p className="rind-fault">There is no component for “{node.type}”.</p>;
  const children = node.children?.length ? node.children.map((child, i) => <Tree key={i} node={child} />) : undefined;
  return createElement(component, { ...node.props }, children);
}

class Boundary extends Component<{ node: UINode; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override componentDidUpdate(previous: { node: UINode }) {
    if (this.state.failed && previous.node !== this.props.node) this.setState({ failed: false });
  }

  override render() {
    return this.state.failed ? <p className="rind-fault">This part can’t be shown.</p> : this.props.children;
  }
}
