package dev.redoubt.server.command.geo;

/**
 * A place as a score. The map is cut into 2^26 columns and rows, and the bits of the two numbers
 * are interleaved, the row's lowest. So each cell of a coarser grid is one range of scores.
 */
final class GeoHash {
  static final int LEVELS = 26;

  private static final long EVEN_BITS = 0x5555_5555_5555_5555L;
  private static final String LETTERS = "0123456789bcdefghjkmnpqrstuvwxyz";
  private static final int LETTER_BITS = 5;

  /** Neighbouring rows or columns, which may wrap around the map. Both numbers are spread. */
  record Band(long first, long further) {
    private static final long LAST_CELL = (1L << LEVELS) - 1;
    private static final long CELL_BITS = spread(LAST_CELL);

    /** It has a cell to spare at each end. */
    static Band around(Axis axis, double center, double reach) {
      double bounded = Math.min(reach, axis.limit());
      long first = axis.cellOf(center - bounded, LEVELS) - 1;
      long further = axis.cellOf(center + bounded, LEVELS) + 1 - first;
      return new Band(spread(first & LAST_CELL), spread(Math.min(further, LAST_CELL)));
    }

    /** Of the cell in the even bits. A borrow passes through the odd ones. */
    boolean holds(long bits) {
      return (((bits & CELL_BITS) - first) & CELL_BITS) <= further;
    }
  }

  private GeoHash() {}

  /** As the very edges of the map are, and some scores that {@code ZADD} can store. */
  static boolean isOffTheMap(long hash) {
    return hash >>> (2 * LEVELS) != 0;
  }

  static long of(Point point) {
    return of(point, Axis.LATITUDE);
  }

  private static long of(Point point, Axis rows) {
    return interleave(
        Axis.LONGITUDE.cellOf(point.longitude(), LEVELS), rows.cellOf(point.latitude(), LEVELS));
  }

  /** {@code ZADD} can store any score. One out of range is read as C on x86-64 reads it. */
  static long ofScore(double score) {
    if (score < 0x1p63) {
      return (long) score;
    }
    return score < 0x1p64 ? (long) (score - 0x1p64) : 0;
  }

  static long interleave(long column, long row) {
    return spread(column) << 1 | spread(row);
  }

  static Point center(long hash) {
    return new Point(Axis.LONGITUDE.center(gather(hash >>> 1)), Axis.LATITUDE.center(gather(hash)));
  }

  /** The public geohash, whose rows reach the poles. Its last letter is beyond our precision. */
  static String text(Point point) {
    long hash = of(point, Axis.LATITUDE_TO_THE_POLES);
    StringBuilder text = new StringBuilder();
    for (int shift = 2 * LEVELS - LETTER_BITS; shift >= 0; shift -= LETTER_BITS) {
      text.append(LETTERS.charAt((int) (hash >>> shift) & (LETTERS.length() - 1)));
    }
    return text.append('0').toString();
  }

  // Long.expand and Long.compress say the same, but are slow on processors that lack them.

  private static long spread(long bits) {
    long x = (bits | bits << 16) & 0x0000_FFFF_0000_FFFFL;
    x = (x | x << 8) & 0x00FF_00FF_00FF_00FFL;
    x = (x | x << 4) & 0x0F0F_0F0F_0F0F_0F0FL;
    x = (x | x << 2) & 0x3333_3333_3333_3333L;
    return (x | x << 1) & EVEN_BITS;
  }

  private static long gather(long bits) {
    long x = bits & EVEN_BITS;
    x = (x | x >>> 1) & 0x3333_3333_3333_3333L;
    x = (x | x >>> 2) & 0x0F0F_0F0F_0F0F_0F0FL;
    x = (x | x >>> 4) & 0x00FF_00FF_00FF_00FFL;
    x = (x | x >>> 8) & 0x0000_FFFF_0000_FFFFL;
    return (x | x >>> 16) & 0xFFFF_FFFFL;
  }
}
