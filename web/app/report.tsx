import type { ReactNode } from "react";

/** Draws a notice that a command has laid out in columns, such as /cost's, as a table that fits any width. Any other gives undefined. */
export function drawReport(message: string): ReactNode {
  const rows = message.split("\n").map((line) => line.trimEnd().split(/ {2,}/));
  const [first = []] = rows;
  const headed = first[0] === "";
  const body = headed ? rows.slice(1) : rows;
  if (rows.length < 2 || first.length < 2 || body.some((row) => row.length !== first.length || row[0] === "")) return undefined;
  return (
    <table className="report" data-headed={headed}>
      {headed && <thead><tr><td />{first.slice(1).map((name) => <th key={name} scope="col">{name}</th>)}</tr></thead>}
      <tbody>
        {body.map(([name, ...cells], i) => <tr key={i}><th scope="row">{name}</th>{cells.map((cell, j) => <td key={j}>{cell}</td>)}</tr>)}
      </tbody>
    </table>
  );
}
