import type { Drawn, Point } from "../ui/index.js";
import { color } from "./tokens.js";

type Plotted = Drawn<"chart"> & { points: Point[] };

export function Chart(p: Drawn<"chart">) {
  const points = p.data ?? [];
  const Plot = p.chartType === "pie" ? Pie : Axes;
  const description = points.map((point) => `${point.label}: ${point.value}`).join(", ");
  return (
    <figure id={p.id} className="rind-chart">
      {p.title && <figcaption className="rind-card-title">{p.title}</figcaption>}
      <div role="img" aria-label={description || "No data"}>
        <Plot {...p} points={points} />
      </div>
    </figure>
  );
}

const plotHeight = (p: Plotted) => (typeof p.height === "number" ? p.height : 160);
const tip = (p: Plotted, point: Point) => p.showTooltips !== false && <title>{`${point.label}: ${point.value}`}</title>;

const figure = (value: number) => value.toLocaleString(undefined, { maximumSignificantDigits: 10 });

/** More numbers than this run into each other on a phone. */
const mostNumbers = 8;

/** The places of the points that get a number: unless told, all that fit, or else the ends and the extremes. */
function numbered({ points, showValues }: Plotted): number[] {
  if (showValues === false) return [];
  if (showValues === true || points.length <= mostNumbers) return [...points.keys()];
  const values = points.map((point) => point.value);
  const wanted = [values.indexOf(Math.max(...values)), values.indexOf(Math.min(...values)), points.length - 1, 0];
  const apart = points.length / mostNumbers;
  return wanted.filter((place, i) => wanted.slice(0, i).every((other) => Math.abs(place - other) >= apart));
}

/** Bars, a line or an area. Widths are percentages, so text keeps its size on any screen. */
function Axes(p: Plotted) {
  const { points, chartType = "bar" } = p;
  const height = plotHeight(p);
  const high = Math.max(0, ...points.map((point) => point.value));
  const low = Math.min(0, ...points.map((point) => point.value));
  const y = (value: number) => 18 + ((high - value) / (high - low || 1)) * (height - 22);
  const step = 100 / points.length;
  const x = (i: number) => (i + 0.5) * step;
  const line = points.map((point, i) => `${x(i)},${y(point.value)}`).join(" ");
  const withNumber = new Set(numbered(p));
  const rules = p.showGrid ? [0, ...[0, 1, 2, 3, 4].map((i) => low + ((high - low) * i) / 4)] : [0];
  return (
    <>
      <svg width="100%" height={height} overflow="visible">
        {rules.map((value, i) => <line key={i} x1="0" x2="100%" y1={y(value)} y2={y(value)} stroke={color("border")} />)}
        {chartType !== "bar" && points.length > 0 && (
          <svg viewBox={`0 0 100 ${height}`} preserveAspectRatio="none">
            {chartType === "area" && <polygon points={`${x(0)},${y(0)} ${line} ${x(points.length - 1)},${y(0)}`} fill={color("primary")} opacity={0.15} />}
            <polyline points={line} fill="none" stroke={color("primary")} strokeWidth={2} vectorEffect="non-scaling-stroke" />
          </svg>
        )}
        {points.map((point, i) => (
          <g key={i} fill={color(point.color ?? "primary")}>
            {tip(p, point)}
            {chartType === "bar" ? (
              <rect x={`${x(i) - step * 0.3}%`} width={`${step * 0.6}%`} y={y(Math.max(point.value, 0))} height={Math.abs(y(point.value) - y(0))} rx={3} />
            ) : (
              <circle cx={`${x(i)}%`} cy={y(point.value)} r={3.5} />
            )}
            {withNumber.has(i) && <text x={`${x(i)}%`} y={y(Math.max(point.value, 0)) - 6} textAnchor="middle" fill="currentColor">{figure(point.value)}</text>}
          </g>
        ))}
      </svg>
      <div className="rind-chart-labels">{points.map((point, i) => <span key={i}>{point.label}</span>)}</div>
    </>
  );
}

function Pie(p: Plotted) {
  const palette = ["primary", "info", "warning", "danger", "mutedForeground", "foreground"];
  const sum = (points: Point[]) => points.reduce((total, point) => total + Math.max(point.value, 0), 0);
  const total = sum(p.points) || 1;
  const paint = (point: Point, i: number) => color(point.color ?? palette[i % palette.length]);
  return (
    <div className="rind-pie">
      <svg viewBox="-20 -20 40 40" width={plotHeight(p)} height={plotHeight(p)}>
        {p.points.map((point, i) => (
          <circle key={i} r={15} fill="none" stroke={paint(point, i)} strokeWidth={9} pathLength={total} transform="rotate(-90)"
            strokeDasharray={`${sum([point])} ${total}`} strokeDashoffset={-sum(p.points.slice(0, i))}>
            {tip(p, point)}
          </circle>
        ))}
      </svg>
      <div>
        {p.points.map((point, i) => (
          <div key={i}><span style={{ color: paint(point, i) }}>●</span> {point.label} {p.showValues !== false && <b>{figure(point.value)}</b>}</div>
        ))}
      </div>
    </div>
  );
}
