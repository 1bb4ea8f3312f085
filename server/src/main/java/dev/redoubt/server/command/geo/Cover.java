package dev.redoubt.server.command.geo;

import static dev.redoubt.server.command.geo.Point.EARTH_RADIUS_METERS;
import static dev.redoubt.server.command.geo.Point.RADIANS_PER_DEGREE;

import dev.redoubt.bytes.Libm;
import java.util.ArrayList;
import java.util.List;

/**
 * The cells that a search looks in: the center's, and those of its eight neighbours that the shape
 * reaches into. Their size and order decide the order of an unsorted reply and what {@code ANY}
 * picks, so they come out as in Redis.
 */
final class Cover {
  /** The scores from {@code start} up to but without {@code end}. */
  record Cell(long start, long end) {}

  private static final double HALF_EQUATOR_METERS = 20037726.37;

  // The center, north, south, east, west, north-east, north-west, south-east, south-west.
  private static final int[] EASTWARD = {0, 0, 0, 1, -1, 1, -1, 1, -1};
  private static final int[] NORTHWARD = {0, 1, -1, 0, 0, 1, 1, -1, -1};

  /** The extent of a shape along one axis, in degrees. */
  private record Span(Axis axis, double center, double reach) {
    long cell(int step, int level) {
      return Axis.neighbour(axis.cellOf(center, level), step, level);
    }

    boolean passesNeighbours(int level) {
      return axis.edge(cell(1, level) + 1, level) < center + reach
          || axis.edge(cell(-1, level), level) > center - reach;
    }

    boolean reaches(int step, int level) {
      if (step == 0 || level == 1) {
        return true;
      }
      return step < 0
          ? axis.edge(cell(0, level), level) >= center - reach
          : axis.edge(cell(0, level) + 1, level) <= center + reach;
    }
  }

  private Cover() {}

  static List<Cell> of(Point center, Shape shape) {
    double latitude = center.latitude();
    double up = shape.halfHeightMeters() / EARTH_RADIUS_METERS / RADIANS_PER_DEGREE;
    double narrowing = Libm.cos(Point.radians(Math.abs(latitude) + up));
    double across = shape.halfWidthMeters() / EARTH_RADIUS_METERS / narrowing / RADIANS_PER_DEGREE;
    Span columns = new Span(Axis.LONGITUDE, center.longitude(), across);
    Span rows = new Span(Axis.LATITUDE, latitude, up);

    int level = level(shape.reachMeters(), latitude);
    if (level > 1 && (columns.passesNeighbours(level) || rows.passesNeighbours(level))) {
      level--;
    }
    List<Cell> cells = new ArrayList<>(EASTWARD.length);
    int finerBits = 2 * (GeoHash.LEVELS - level);
    for (int i = 0; i < EASTWARD.length; i++) {
      if (columns.reaches(EASTWARD[i], level) && rows.reaches(NORTHWARD[i], level)) {
        long hash =
            GeoHash.interleave(columns.cell(EASTWARD[i], level), rows.cell(NORTHWARD[i], level));
        Cell cell = new Cell(hash << finerBits, (hash + 1) << finerBits);
        if (level > 1 || !cells.contains(cell)) {
          cells.add(cell);
        }
      }
    }
    return cells;
  }

  /** Cells are narrower towards the poles, so coarser ones are taken there. */
  private static int level(double reachMeters, double latitude) {
    if (reachMeters == 0) {
      return GeoHash.LEVELS;
    }
    int doublings = 0;
    for (double meters = reachMeters; meters < HALF_EQUATOR_METERS; meters *= 2) {
      doublings++;
    }
    int polar = Math.abs(latitude) > 80 ? 2 : Math.abs(latitude) > 66 ? 1 : 0;
    return Math.clamp(doublings - 1L - polar, 1, GeoHash.LEVELS);
  }
}
