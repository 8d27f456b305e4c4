"use client";
import type { ComponentMap } from "../ui/index.js";
import { Chart } from "./chart.js";
import { Badge, Heading, MarkdownNode, StreamingText, Text } from "./content.js";
import { Button, Dropdown, Popover, ThemeToggle } from "./controls.js";
import { Checkbox, ColorPicker, Form, Hidden, Input, Label, RadioGroup, Select, Textarea, Upload } from "./fields.js";
import { Icon } from "./icon.js";
import { Box, Card, Col, Divider, Float, List, ListItem, Row, Spacer, Sticky } from "./layout.js";
import { Image, Video } from "./media.js";
import { Thread } from "./thread.js";

export { Approval } from "./approval.js";
export { Composer, type ComposerProps, type Suggestion } from "./composer.js";
export { CopyButton, Diff } from "./code.js";
export type { Draft } from "./draft.js";
export { LinkTarget } from "./link.js";
export { Markdown } from "./markdown.js";
export { Transcript, type TranscriptProps } from "./transcript.js";
export { Badge, Image, ThemeToggle, Thread };

/** A component for every standard node. They need rind/styles.css. */
export const components = {
  card: Card,
  row: Row,
  col: Col,
  box: Box,
  spacer: Spacer,
  divider: Divider,
  float: Float,
  sticky: Sticky,
  list: List,
  listItem: ListItem,
  popover: Popover,
  text: Text,
  heading: Heading,
  markdown: MarkdownNode,
  streamingText: StreamingText,
  badge: Badge,
  image: Image,
  video: Video,
  icon: Icon,
  chart: Chart,
  thread: Thread,
  button: Button,
  dropdown: Dropdown,
  form: Form,
  input: Input,
  textarea: Textarea,
  select: Select,
  checkbox: Checkbox,
  radioGroup: RadioGroup,
  colorPicker: ColorPicker,
  hidden: Hidden,
  label: Label,
  upload: Upload,
  themeToggle: ThemeToggle,
} satisfies Required<ComponentMap>;
