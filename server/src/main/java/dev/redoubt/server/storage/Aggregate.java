package dev.redoubt.server.storage;

/** How the scores that a member has in several collections become one. */
public enum Aggregate {
  SUM,
  MIN,
  MAX,
  /** Sums the weights of the collections that have the member. */
  COUNT;

  /** It may be NaN, which {@link #combine} treats otherwise than 0. */
  public double weigh(double score, double weight) {
    return this == COUNT ? weight : score * weight;
  }

  public double combine(double sofar, double next) {
    if (this == MIN) {
      return next < sofar ? next : sofar;
    }
    if (this == MAX) {
      return next > sofar ? next : sofar;
    }
    return orZero(sofar + next);
  }

  /** Infinity times zero, and the sum of both infinities, count as 0. */
  public static double orZero(double score) {
    return Double.isNaN(score) ? 0 : score;
  }
}
