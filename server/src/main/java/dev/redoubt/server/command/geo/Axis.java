package dev.redoubt.server.command.geo;

/** The degrees from {@code -limit} to {@code limit}, which at each level are cut in half again. */
record Axis(double limit) {
  static final Axis LONGITUDE = new Axis(180);

  /** As far as the Web Mercator map goes. */
  static final Axis LATITUDE = new Axis(85.05112878);

  static final Axis LATITUDE_TO_THE_POLES = new Axis(90);

  boolean contains(double degrees) {
    return Math.abs(degrees) <= limit;
  }

  /** The limit itself lies in a cell past the last. */
  long cellOf(double degrees, int level) {
    return (long) ((degrees + limit) / (2 * limit) * (1L << level));
  }

  /** Where a cell begins. */
  double edge(long cell, int level) {
    return (double) cell / (1L << level) * (2 * limit) - limit;
  }

  /** Of a cell of the finest level. */
  double center(long cell) {
    double center = (edge(cell, GeoHash.LEVELS) + edge(cell + 1, GeoHash.LEVELS)) / 2;
    return center > limit ? limit : center;
  }

  /** The cell {@code step} further on. The map wraps around. */
  static long neighbour(long cell, int step, int level) {
    return step == 0 ? cell : (cell + step) & ((1L << level) - 1);
  }
}
