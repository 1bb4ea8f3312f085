package dev.redoubt.server.command.geo;

import static dev.redoubt.bytes.Libm.asin;
import static dev.redoubt.bytes.Libm.cos;
import static dev.redoubt.bytes.Libm.sin;

import dev.redoubt.bytes.Doubles;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.storage.SortedSetValue;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** A place in degrees, on an Earth that is a sphere of the size that Redis gives it. */
record Point(double longitude, double latitude) {
  static final double EARTH_RADIUS_METERS = 6372797.560856;
  static final double RADIANS_PER_DEGREE = Math.PI / 180;

  private static final int QUOTED_DECIMALS = 6;

  /** From two arguments. */
  static Point parse(Call call, int index) {
    double longitude = Doubles.parse(call.arg(index));
    double latitude = Doubles.parse(call.arg(index + 1));
    if (Double.isNaN(longitude) || Double.isNaN(latitude)) {
      throw CommandException.notAFloat();
    }
    if (!Axis.LONGITUDE.contains(longitude) || !Axis.LATITUDE.contains(latitude)) {
      throw new CommandException(
          "ERR invalid longitude,latitude pair " + quote(longitude) + "," + quote(latitude));
    }
    return new Point(longitude, latitude);
  }

  /** As C's {@code %f}. */
  private static String quote(double degrees) {
    String sign = Math.copySign(1, degrees) < 0 ? "-" : "";
    if (Double.isInfinite(degrees)) {
      return sign + "inf";
    }
    BigDecimal size = new BigDecimal(Math.abs(degrees));
    return sign + size.setScale(QUOTED_DECIMALS, RoundingMode.HALF_EVEN).toPlainString();
  }

  static Point ofScore(double score) {
    return GeoHash.center(GeoHash.ofScore(score));
  }

  /** Null if the member is missing. */
  static @Nullable Point ofMember(SortedSetValue set, Slice member) {
    double score = set.score(member);
    return Double.isNaN(score) ? null : ofScore(score);
  }

  void write(Reply reply) {
    reply.array(2);
    reply.real(longitude);
    reply.real(latitude);
  }

  /** Along a great circle, by the haversine formula. */
  double metersTo(Point other) {
    double across = sin((radians(other.longitude) - radians(longitude)) / 2);
    if (across == 0) {
      return metersToLatitudeOf(other);
    }
    double along = sin((radians(other.latitude) - radians(latitude)) / 2);
    double haversine =
        along * along + cos(radians(latitude)) * cos(radians(other.latitude)) * across * across;
    return 2 * EARTH_RADIUS_METERS * asin(Math.min(Math.sqrt(haversine), 1));
  }

  double metersToLatitudeOf(Point other) {
    return EARTH_RADIUS_METERS * Math.abs(radians(other.latitude) - radians(latitude));
  }

  static double radians(double degrees) {
    return degrees * RADIANS_PER_DEGREE;
  }
}
