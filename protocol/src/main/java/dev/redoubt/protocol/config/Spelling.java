package dev.redoubt.protocol.config;

import static java.util.Comparator.comparingInt;

import java.util.Collection;

/** Guesses which name a user meant. */
public final class Spelling {
  private Spelling() {}

  /** Returns {@code "; did you mean 'x'?"}, or nothing when no name is close to {@code word}. */
  public static String suggestion(String word, Collection<String> names) {
    int allowedEdits = Math.max(2, word.length() / 3);
    return names.stream()
        .filter(name -> Math.abs(name.length() - word.length()) <= allowedEdits)
        .filter(name -> edits(word, name) <= allowedEdits)
        .sorted()
        .min(comparingInt(name -> edits(word, name)))
        .map(name -> "; did you mean '" + name + "'?")
        .orElse("");
  }

  /** Counts insertions, deletions, replacements and swaps of neighbours. */
  private static int edits(String from, String to) {
    int[][] cost = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[from.length()][to.length()];
  }
}
