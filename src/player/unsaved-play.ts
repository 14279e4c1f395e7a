// Play that exists only in this tab. Nothing drops it without asking.

let isHeld = false;

function warn(event: BeforeUnloadEvent): void {
  event.preventDefault();
}

export function setUnsavedPlay(isUnsaved: boolean): void {
  isHeld = isUnsaved;
  if (isUnsaved) addEventListener('beforeunload', warn);
  else removeEventListener('beforeunload', warn);
}

export function mayDropPlay(): boolean {
  return (
    !isHeld ||
    confirm('What you played is only in this tab, and would be lost. Go on without downloading it?')
  );
}
