// The apps, as cards that open them. On Today, those that offer a card of their own come first and show it.

import type { App } from "../../api/bindings";
import { AppTile } from "../../kit/AppIcon";
import { Button } from "../../kit/Button";
import { useGradual } from "../../kit/gradual";
import { lazily } from "../../kit/lazily";
import { appAddress } from "../../shell/navigation";

const CardPage = lazily(async () => (await import("../today/CardPage")).CardPage);

export function AppCards({ apps, withCards }: { apps: App[]; withCards?: boolean }) {
  const hasCard = (app: App) => !!withCards && !!app.offers.card;
  const { drawn, drawMore, end } = useGradual(withCards ? "cards" : "apps", [
    ...apps.filter(hasCard),
    ...apps.filter((app) => !hasCard(app)),
  ]);
  const [offering, plain] = [drawn.filter(hasCard), drawn.filter((app) => !hasCard(app))];
  return (
    <>
      {offering.length > 0 && (
        <div className="cards roomy">
          {offering.map((app) => (
            <section key={app.id} className="card today-card" aria-label={app.name} data-app={app.id}>
              <AppLink app={app} className="line" />
              <CardPage app={app.id} path={app.offers.card ?? "/"} />
            </section>
          ))}
        </div>
      )}
      {plain.length > 0 && (
        <div className="cards">
          {plain.map((app) => (
            <AppLink key={app.id} app={app} className="card app-card" />
          ))}
        </div>
      )}
      {/* Today goes on below them, and would be pushed away as it was reached. */}
      {withCards && end ? (
        <Button look="quiet" onClick={drawMore}>
          Show more apps
        </Button>
      ) : (
        end
      )}
    </>
  );
}

function AppLink({ app, className }: { app: App; className: string }) {
  return (
    <a className={className} href={appAddress(app.id)}>
      <AppTile icon={app.icon} />
      <div className="grow">
        <h3 className="clip">{app.name}</h3>
        <p className="faint">{app.description}</p>
      </div>
    </a>
  );
}
