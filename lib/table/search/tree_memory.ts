type ArrayKind<Made> = {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, offset: number, length: number): Made;
};

let shared = new ArrayBuffer(0);

/**
 * Carves arrays, widest elements first, from the one block that this thread's searches take turns
 * to use. They hold what the last search left: a fresh block would cost more than a short search.
 */
export function treeMemory(bytes: number): <Made>(Kind: ArrayKind<Made>, length: number) => Made {
  if (shared.byteLength < bytes) shared = new ArrayBuffer(bytes);
  let taken = 0;
  return (Kind, length) => {
    const array = new Kind(shared, taken, length);
    taken += length * Kind.BYTES_PER_ELEMENT;
    return array;
  };
}
