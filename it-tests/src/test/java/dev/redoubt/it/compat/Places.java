package dev.redoubt.it.compat;

import java.util.List;

/** Draws coordinates and distances for one round, in a region that may touch the map's edges. */
final class Places {
  private static final double MAX_LONGITUDE = 180;
  private static final double MAX_LATITUDE = 85.05112878;
  private static final double METERS_PER_DEGREE = 111_000;
  private static final int STEPS = 1_000_000;

  private final Values values;
  private final double longitude;
  private final double latitude;
  private final double spreadDegrees;

  Places(Values values) {
    this.values = values;
    longitude = values.pick(List.of(0.0, MAX_LONGITUDE, between(MAX_LONGITUDE)));
    latitude = values.pick(List.of(0.0, 66.0, -80.0, 85.0, between(85), between(85)));
    spreadDegrees = values.pick(List.of(0.0001, 0.02, 1.0, 15.0, 180.0));
  }

  String longitude() {
    return orOdd(Math.IEEEremainder(longitude + between(spreadDegrees), 2 * MAX_LONGITUDE));
  }

  String latitude() {
    return orOdd(Math.clamp(latitude + between(spreadDegrees), -MAX_LATITUDE, MAX_LATITUDE));
  }

  /** About the size of the region, in meters or in kilometers. */
  String distance() {
    return orOdd(
        Math.abs(between(2 * spreadDegrees)) * METERS_PER_DEGREE / (values.chance(50) ? 1 : 1000));
  }

  private String orOdd(double number) {
    return values.chance(1) ? values.pick(List.of(values.odd(), "180", "-180", "0")) : "" + number;
  }

  private double between(double limit) {
    return limit * (values.below(2 * STEPS + 1) - STEPS) / STEPS;
  }
}
