// The box before an item of a Markdown task list.

export function TaskBox({ checked }: { checked?: boolean }) {
  return <input type="checkbox" aria-label="Done" checked={checked} disabled />;
}
