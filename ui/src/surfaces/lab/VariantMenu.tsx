// What can be done with the open variant.

import { ArrowLeftToLine, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { ExperimentDetail } from "../../api/bindings";
import { catchUp } from "../../api/changes";
import { useCommand } from "../../api/hooks";
import { IconButton } from "../../kit/Button";
import { Confirm } from "../../kit/Dialog";
import { DropMenu, Item } from "../../kit/menus";
import { NameDialog } from "../../kit/NameDialog";
import { forget, saveTyping } from "./typing";

type Props = { detail: ExperimentDetail; variant: string; onOpen: (variant: string) => void };

export function VariantMenu({ detail: { summary, variants }, variant, onOpen }: Props) {
  const [doing, setDoing] = useState<"rename" | "remove" | null>(null);
  const close = () => setDoing(null);
  const named = { experiment: summary.id, variant };
  const others = variants.filter(({ name }) => name !== variant);
  const isBaseline = variants[0]?.name === variant;
  const rename = useCommand("variant_rename", {
    says: ({ name }) => `Renamed to ${name}`,
    showsFailure: true,
    done: ({ name }) => catchUp({ kind: "experiments" }).then(() => onOpen(name)),
  });
  const makeBaseline = useCommand("variant_make_baseline", { says: (_, made) => `${made.variant} is the baseline` });
  const remove = useCommand("variant_remove", {
    says: (_, removed) => `Removed ${removed.variant}`,
    done: (_, removed) => forget(removed),
  });
  return (
    <>
      <DropMenu trigger={<IconButton label={`More for ${variant}`} icon={Ellipsis} />}>
        <Item icon={Pencil} onSelect={async () => (await saveTyping(summary.id)) && setDoing("rename")}>
          Rename…
        </Item>
        {!isBaseline && (
          <Item icon={ArrowLeftToLine} onSelect={() => makeBaseline.mutate(named)}>
            Make it the baseline
          </Item>
        )}
        {others.length > 0 && (
          <Item icon={Trash2} onSelect={() => setDoing("remove")}>
            Remove…
          </Item>
        )}
      </DropMenu>
      {doing === "rename" && (
        <NameDialog
          title="Rename the variant"
          verb="Rename"
          initial={variant}
          onSave={(name) => rename.mutateAsync({ ...named, name })}
          onClose={close}
        />
      )}
      {doing === "remove" && (
        <Confirm
          title={`Remove ${variant}?`}
          verb="Remove"
          danger
          onConfirm={() => remove.mutate(named)}
          onClose={close}
        >
          Its text is deleted for good.{isBaseline && ` ${others[0]?.name} becomes the baseline.`}
        </Confirm>
      )}
    </>
  );
}
