import { Images, Layers, Mountain, Users } from "lucide-react";
import { Gallery } from "./gallery.js";
import { Cast, References } from "./library.js";
import { Spaces } from "./spaces.js";

/** The pages beside the chat. */
export const views = [
  { name: "cast", title: "Cast", Icon: Users, Page: Cast },
  { name: "references", title: "References", Icon: Mountain, Page: References },
  { name: "spaces", title: "Spaces", Icon: Layers, Page: Spaces },
  { name: "gallery", title: "Gallery", Icon: Images, Page: Gallery },
];
