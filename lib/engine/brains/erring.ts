import type { BrainFactory } from "../brain.ts";

/** `sound`, but with `rate` of its moves left to `slip`. */
export function erring(sound: BrainFactory, slip: BrainFactory, rate: number): BrainFactory {
  return (context) => {
    const [usually, sometimes] = [sound(context), slip(context)];
    return { choose: (view) => (context.random() < rate ? sometimes : usually).choose(view) };
  };
}
