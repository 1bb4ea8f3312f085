package dev.redoubt.server.storage.tree;

import java.util.Random;

/** An element in the plain models that sorted sets are tested against. */
public record Scored(String member, double score) implements Comparable<Scored> {
  /** Ties, every width of whole number, fractions and both infinities. */
  public static double randomScore(Random random) {
    return switch (random.nextInt(8)) {
      case 0, 1, 2 -> random.nextInt(-3, 4);
      case 3, 4 -> (double) (random.nextLong() >> random.nextInt(Long.SIZE));
      case 5 -> (random.nextBoolean() ? 1 : -1) * Math.scalb(1.0, random.nextInt(65));
      case 6 -> random.nextGaussian();
      default -> random.nextBoolean() ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    };
  }

  /** One of {@code choices} members, among them the empty one, prefixes and high bytes. */
  public static String randomMember(Random random, int choices) {
    int choice = random.nextInt(choices);
    return "é".repeat(choice % 11) + (choice < 11 ? "" : choice);
  }

  public boolean isBelow(double bound, boolean orEqual) {
    return score < bound || (orEqual && score == bound);
  }

  public boolean isBelow(String bound, boolean orEqual) {
    return member.compareTo(bound) < (orEqual ? 1 : 0);
  }

  @Override
  public int compareTo(Scored other) {
    return score == other.score
        ? member.compareTo(other.member)
        : Double.compare(score, other.score);
  }
}
