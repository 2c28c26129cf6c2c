// Every route's models. Each route fills in by itself, so a stalled one delays nothing.

import { skipToken, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { useState } from "react";
import type { Classification, ModelId, RouteSummary } from "../../api/bindings";
import { command } from "../../api/command";
import { useAnswer } from "../../api/hooks";
import { Floating, ListNote, Option, SearchList } from "../../kit/Picker";
import { Status } from "../../kit/Status";
import { hasWords } from "../../kit/search";
import { CLASSIFICATIONS, LOCATIONS } from "../../kit/words";
import { type Listing, useRouteModels } from "./routeModels";

const MOST_LISTED = 50;

type Props = {
  model: ModelId | null;
  classification?: Classification;
  listing?: Listing;
  onPick: (model: ModelId) => void;
};

export function ModelPicker({
  anchor,
  model,
  classification,
  listing,
  onPick,
  onClose,
}: Props & { anchor: HTMLElement; onClose: () => void }) {
  const settings = useAnswer("model_settings", {}).data;
  const policy = settings?.policies.find((each) => each.classification === classification);
  const routes = settings?.routes.filter(({ name }) => policy?.allowed.includes(name) ?? true) ?? [];
  const refused = settings?.routes.filter((route) => !routes.includes(route)) ?? [];
  const [search, setSearch] = useState("");
  const pick = (picked: ModelId) => {
    onClose();
    onPick(picked);
  };
  return (
    <Floating anchor={anchor} label="Models" className="picker wide" onClose={onClose}>
      <SearchList
        label="Search models, or type a name"
        search={search}
        onSearch={setSearch}
        current={model ?? undefined}
      >
        {routes.map((route) => (
          <RouteModels
            key={route.name}
            route={route}
            search={search.trim()}
            model={model}
            classification={classification}
            listing={listing}
            onPick={pick}
          />
        ))}
        {policy && refused.length > 0 && (
          <ListNote>
            {settings?.policyError?.message ??
              `Not allowed for ${CLASSIFICATIONS[policy.classification].label}: ${refused.map(({ name }) => name).join(", ")}.`}
          </ListNote>
        )}
        {/* Not every route lists all that it serves. */}
        {/^\S+$/.test(search.trim()) && (
          <Command.Group heading="By name">
            {routes.map(({ name }) => (
              <Option key={name} value={`by name ${name}`} onPick={() => pick(`${name}:${search.trim()}`)}>
                Use “{search.trim()}” on {name}
              </Option>
            ))}
          </Command.Group>
        )}
      </SearchList>
    </Floating>
  );
}

function RouteModels({
  route,
  search,
  model,
  classification,
  listing,
  onPick,
}: Props & { route: RouteSummary; search: string }) {
  const listed = useRouteModels(route.name, listing);
  // A local route's cloud models all get the same answer, so one of them is asked about.
  const away = listed.data?.find(({ location }) => location !== route.location);
  const verdict = useQuery({
    queryKey: ["routing_preview", away?.id, classification],
    queryFn: away && classification ? () => command("routing_preview", { model: away.id, classification }) : skipToken,
  }).data?.verdict;
  const isAwayOffered = !classification || verdict === "allowed" || verdict === "confirm";
  const offered = listed.data?.filter(({ location }) => isAwayOffered || location === route.location);
  const found = offered?.filter(({ id, title }) => hasWords(`${id} ${title}`, search)) ?? [];
  if (search && listed.data && found.length === 0) return null;
  return (
    <Command.Group heading={`${route.name} · ${LOCATIONS[route.location]}`}>
      {found.slice(0, MOST_LISTED).map(({ id, title, location, recommended }) => (
        <Option
          key={id}
          value={id}
          chosen={id === model}
          note={location !== route.location ? LOCATIONS[location] : recommended ? "Recommended" : undefined}
          onPick={() => onPick(id)}
        >
          {title}
        </Option>
      ))}
      <ListNote>
        {listed.isPending && <Status is="running">Listing</Status>}
        {listed.error?.message}
        {listed.data?.length === 0 && `It lists no ${listing === "voice_models" ? "voice " : ""}models.`}
        {found.length > MOST_LISTED && `Search to see ${found.length - MOST_LISTED} more.`}
      </ListNote>
    </Command.Group>
  );
}
