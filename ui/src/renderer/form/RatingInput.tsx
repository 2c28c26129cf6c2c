// A rating, as a radio group of stars. Digits set it, and pressing the chosen star again clears it.

import { Star } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import type { InputProps } from "./FieldInput";
import { upTo } from "./shown";

const STEPS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export function RatingInput({ control: { id, ...control }, field, value, onChange, onSettle = onChange }: InputProps) {
  const [hovered, hover] = useState(0);
  const [most, chosen] = [field.stars ?? 5, Number(value) || 0];
  const choose = (stars: number, tell = onSettle) => {
    hover(0);
    if (stars > 0 || !field.required) tell(stars > 0 ? `${stars}` : "");
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, currentTarget } = event;
    const step = STEPS[key];
    const wanted = step ? chosen + step : /^\d$/.test(key) ? Number(key) : /^(Backspace|Delete)$/.test(key) ? 0 : null;
    if (wanted === null || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const stars = Math.min(Math.max(wanted, 0), most);
    choose(stars, step ? onChange : onSettle);
    currentTarget.querySelectorAll("button")[Math.max(stars, 1) - 1]?.focus();
  };
  return (
    <span
      aria-label={field.label}
      {...control}
      id={id}
      role="radiogroup"
      aria-required={field.required}
      tabIndex={-1}
      className="stars rating-input"
      onKeyDown={onKeyDown}
      onPointerLeave={() => hover(0)}
    >
      {upTo(most).map((star) => (
        <button
          key={star}
          type="button"
          role="radio"
          className="star"
          aria-label={star === 1 ? "1 star" : `${star} stars`}
          aria-checked={star === chosen}
          tabIndex={star === Math.min(chosen || 1, most) ? 0 : -1}
          data-fill={star <= (hovered || chosen) ? "whole" : "none"}
          onPointerEnter={() => hover(star)}
          onClick={() => choose(star === chosen ? 0 : star)}
        >
          <Star />
        </button>
      ))}
    </span>
  );
}
