/** Whether two pieces of plain data are alike throughout. */
export const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);
