// The search box of a table or a collection.

import { Loader, Search } from "lucide-react";
import { Keys } from "../kit/Button";

/** With no more rows than this, the eye is quicker than a search. */
export const FEW_ROWS = 8;

type Props = { name: string; search: string; waiting: boolean; onSearch: (search: string) => void };

export function SearchBox({ name, search, waiting, onSearch }: Props) {
  return (
    <label className="input line search-box">
      {waiting ? <Loader className="spinning placeholder" /> : <Search className="placeholder" />}
      <input
        className="grow"
        type="search"
        aria-label={`Search ${name}`}
        placeholder="Search"
        data-shortcut="/"
        value={search}
        onChange={(event) => onSearch(event.target.value)}
        onKeyDown={(event) => event.key === "Escape" && onSearch("")}
      />
      {!search && <Keys shortcut="/" />}
    </label>
  );
}
