// A picture of a note or a book. The host sends pixels that it drew again, and only once they are nearly in view.

import { useQuery } from "@tanstack/react-query";
import { Image, ImageOff } from "lucide-react";
import type { EntryId } from "../../api/bindings";
import { command } from "../../api/command";
import { useNear } from "../../kit/near";

type Props = {
  entry: EntryId;
  trail: number[];
  alt: string;
  version?: string;
  width?: number | null;
  /** It has the reader to itself, and so room to say why it is not shown. */
  isAlone?: boolean;
};

export function Picture({ entry, trail, alt, version, width, isAlone }: Props) {
  const [place, isNear] = useNear("0px 0px 800px", ".reader-scroll");
  const { data, error } = useQuery({
    queryKey: ["library_picture", entry, trail, version],
    queryFn: () => command("library_picture", { entry, trail }),
    enabled: isNear,
    gcTime: 0,
  });
  if (data) return <img src={data} alt={alt} width={width ?? undefined} />;
  return (
    <span ref={place} className="reader-absent" title={error?.message}>
      {error ? <ImageOff /> : <Image />}
      {error && (isAlone || !alt) ? error.message : alt}
    </span>
  );
}
