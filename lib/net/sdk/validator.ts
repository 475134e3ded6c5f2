/**
 * In place of the SDK's default, which builds a JSON Schema compiler for every server and client.
 * It is consulted only for elicitation and output schemas, and league traffic has neither.
 */
export const NO_SCHEMA_VALIDATOR = {
  getValidator: <T>() => (input: unknown) => ({
    valid: true as const,
    data: input as T,
    errorMessage: undefined,
  }),
};
