import {
  ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Bell, Bookmark, Bot, Calendar, Camera, Check, ChevronDown, ChevronLeft, ChevronRight, ChevronUp,
  CircleAlert, CircleCheck, CircleX, Clock, Cloud, Code, Copy, Download, Ellipsis, ExternalLink, Eye, File, FileText, Folder, Globe, Heart,
  House, Image, Info, Lightbulb, Link, Lock, Mail, MapPin, Menu, MessageSquare, Minus, Moon, Palette, Pause, Pencil, Play, Plus, RefreshCw,
  Search, Send, Settings, ShoppingCart, Sparkles, Star, Sun, Tag, Terminal, ThumbsDown, ThumbsUp, Trash, TriangleAlert, Upload, User, Users,
  X, Zap,
} from "lucide-react";
import type { Drawn } from "../ui/index.js";
import { color, token } from "./tokens.js";

// The whole of Lucide would triple a bundle. A program that wants more replaces this component.
const icons = Object.entries({
  ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Bell, Bookmark, Bot, Calendar, Camera, Check, ChevronDown, ChevronLeft, ChevronRight, ChevronUp,
  CircleAlert, CircleCheck, CircleX, Clock, Cloud, Code, Copy, Download, Ellipsis, ExternalLink, Eye, File, FileText, Folder, Globe, Heart,
  House, Image, Info, Lightbulb, Link, Lock, Mail, MapPin, Menu, MessageSquare, Minus, Moon, Palette, Pause, Pencil, Play, Plus, RefreshCw,
  Search, Send, Settings, ShoppingCart, Sparkles, Star, Sun, Tag, Terminal, ThumbsDown, ThumbsUp, Trash, TriangleAlert, Upload, User, Users,
  X, Zap,
});

export function Icon(p: Drawn<"icon">) {
  const wanted = p.name.replaceAll("-", "").toLowerCase();
  const Glyph = icons.find(([name]) => name.toLowerCase() === wanted)?.[1];
  const style = { color: color(p.color), fontSize: typeof p.size === "number" ? p.size : token("size", p.size) };
  return <span id={p.id} className="rind-icon" style={style}>{Glyph ? <Glyph size="1em" role="img" aria-label={p.name} /> : p.name}</span>;
}
