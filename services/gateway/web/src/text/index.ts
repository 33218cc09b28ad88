export { ModelText, type TextMark } from "./ModelText";
export { StreamingText, useSmoothText } from "./StreamingText";

/** The API counts code points, and JavaScript counts UTF-16 units. */
export const toUtf16 = (text: string, codePoints: number) => [...text].slice(0, codePoints).join("").length;
