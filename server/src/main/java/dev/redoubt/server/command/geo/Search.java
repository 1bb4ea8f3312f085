package dev.redoubt.server.command.geo;

import static dev.redoubt.server.command.geo.Point.EARTH_RADIUS_METERS;

import dev.redoubt.server.storage.SortedSetValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Finds the members inside a shape. Its {@link Cover} is many times its size, so most members are
 * turned away by the bits of their scores, before any trigonometry.
 */
final class Search {
  record Hit(long bookmark, double score, double meters) {}

  /** Widens the bounds by far more than any rounding error. */
  private static final double SLACK_DEGREES = 1e-5;

  private final Point center;
  private final Shape shape;
  private final GeoHash.Band rows;
  private final GeoHash.Band columns;

  Search(Point center, Shape shape) {
    this.center = center;
    this.shape = shape;
    double maxDegreesUp =
        Math.toDegrees(shape.halfHeightMeters() / EARTH_RADIUS_METERS) + SLACK_DEGREES;
    double farthestLatitude = Math.min(Math.abs(center.latitude()) + maxDegreesUp, 90);
    double halfAngle = Math.min(shape.halfWidthMeters() / EARTH_RADIUS_METERS, Math.PI) / 2;
    double sine = Math.sin(halfAngle) / Math.cos(Math.toRadians(farthestLatitude));
    double maxDegreesAcross = Math.toDegrees(2 * Math.asin(Math.min(sine, 1))) + SLACK_DEGREES;
    rows = GeoHash.Band.around(Axis.LATITUDE, center.latitude(), maxDegreesUp);
    columns = GeoHash.Band.around(Axis.LONGITUDE, center.longitude(), maxDegreesAcross);
  }

  /** Stops at {@code limit} hits. {@code counted} hears how many there are, and may throw. */
  List<Hit> run(SortedSetValue set, long limit, IntConsumer counted) {
    List<Hit> hits = new ArrayList<>();
    for (Cover.Cell cell : Cover.of(center, shape)) {
      int rank = set.countBelow((double) cell.start(), false);
      SortedSetValue.Cursor cursor = set.cursor();
      for (int size = set.size(); rank < size && hits.size() < limit; rank++) {
        cursor.moveTo(rank);
        double score = cursor.score();
        if (score >= (double) cell.end()) {
          break;
        }
        double meters = meters(GeoHash.ofScore(score));
        if (meters != Shape.OUTSIDE) {
          hits.add(new Hit(cursor.bookmark(), score, meters));
          counted.accept(hits.size());
        }
      }
    }
    return hits;
  }

  private double meters(long hash) {
    boolean isNear = (rows.holds(hash) && columns.holds(hash >>> 1)) || GeoHash.isOffTheMap(hash);
    return isNear ? shape.meters(center, GeoHash.center(hash)) : Shape.OUTSIDE;
  }
}
