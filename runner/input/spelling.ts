/** The known word that differs from `word` in letter case at most, or `word` itself if there is none. */
export function spelledAs(word: string, known: readonly string[]): string {
  if (known.includes(word)) return word;
  return known.find((each) => each.toLowerCase() === word.toLowerCase()) ?? word;
}
