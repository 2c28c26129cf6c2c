// The apps, as cards that open them. On Today, those that offer a card of their own come first and show it.

import type { App } from "../../api/bindings";
import { AppTile } from "../../kit/AppIcon";
import { lazily } from "../../kit/lazily";
import { appAddress } from "../../shell/navigation";

const CardPage = lazily(async () => (await import("../today/CardPage")).CardPage);

export function AppCards({ apps, withCards }: { apps: App[]; withCards?: boolean }) {
  const offering = apps.filter((app) => withCards && app.offers.card);
  const plain = apps.filter((app) => !offering.includes(app));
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
