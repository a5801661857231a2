import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's names.
      eqeqeq: "error",
      "max-len": ["error", 100],
      "max-lines": ["error", 200],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Names and source text come from a profile, and must stay text.
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({
          property,
        })),
      ],
    },
  },
];
