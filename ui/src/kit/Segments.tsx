// A few choices side by side.

import "./segments.css";

type Props<T> = { of: string; choices: Record<T & string, string>; value: T; onChange: (value: T) => void };

/** `of` names the group, and must be the only one so named. */
export function Segments<T extends string>({ of, choices, value, onChange }: Props<T>) {
  return (
    <div className="segments" role="radiogroup" aria-label={of}>
      {(Object.keys(choices) as T[]).map((choice) => (
        <label key={choice}>
          <input
            type="radio"
            name={of}
            aria-label={`${of}: ${choices[choice]}`}
            checked={choice === value}
            onChange={() => onChange(choice)}
          />
          {choices[choice]}
        </label>
      ))}
    </div>
  );
}
