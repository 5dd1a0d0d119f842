/** @claim idempotent: f(f(name)) == f(name) */
export const slug = (name: string): string => name.replace(/[^a-z]+/g, "-");
