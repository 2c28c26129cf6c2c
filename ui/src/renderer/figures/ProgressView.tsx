// A value against its limit or goal.

import "./figures.css";
import type { ProgressNode } from "../../api/bindings";
import { Status } from "../../kit/Status";

export function ProgressView({ node }: { node: ProgressNode }) {
  const { label, text, fraction, standing, hint, tone } = node;
  // Past the maximum the bar is of the value, and the part beyond is set apart.
  const within = fraction !== null && Math.min(fraction, 1 / fraction) * 100;
  return (
    <div className="gauge" data-status={tone ?? undefined}>
      <div className="line wrap">
        <strong className="grow">{label}</strong>
        <span className="digits soft">{text}</span>
      </div>
      {fraction !== null && (
        <div
          className="gauge-track"
          role="progressbar"
          aria-label={label}
          aria-valuenow={Math.round(Math.min(fraction, 1) * 100)}
          aria-valuetext={`${text}, ${standing}`}
        >
          <span style={{ width: `${within}%` }} />
          {fraction > 1 && <span className="gauge-over" />}
        </div>
      )}
      <div className="line wrap faint">
        <span className="grow">{hint}</span>
        {tone && tone !== "muted" ? <Status is={tone}>{standing}</Status> : standing}
      </div>
    </div>
  );
}
