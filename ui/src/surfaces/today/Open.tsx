// A row's action that only leads somewhere.

import { address, type Place } from "../../shell/place";

export function Open({ place, label }: { place: Place; label: string }) {
  return (
    <a className="button" href={address(place)}>
      {label}
    </a>
  );
}
