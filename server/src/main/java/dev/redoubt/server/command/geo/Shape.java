package dev.redoubt.server.command.geo;

/** The area to search around a center. */
sealed interface Shape {
  double OUTSIDE = -1;

  /** How far it goes east and west. */
  double halfWidthMeters();

  /** How far it goes north and south. */
  double halfHeightMeters();

  /** To its farthest point, on a flat map. */
  double reachMeters();

  /** From the center to a place, or {@link #OUTSIDE}. */
  double meters(Point center, Point place);

  record Circle(double reachMeters) implements Shape {
    @Override
    public double halfWidthMeters() {
      return reachMeters;
    }

    @Override
    public double halfHeightMeters() {
      return reachMeters;
    }

    @Override
    public double meters(Point center, Point place) {
      double meters = center.metersTo(place);
      return meters > reachMeters ? OUTSIDE : meters;
    }
  }

  record Box(double halfWidthMeters, double halfHeightMeters) implements Shape {
    @Override
    public double reachMeters() {
      return Math.sqrt(halfWidthMeters * halfWidthMeters + halfHeightMeters * halfHeightMeters);
    }

    /** The width is measured at the latitude of the place. */
    @Override
    public double meters(Point center, Point place) {
      boolean outside =
          place.metersToLatitudeOf(center) > halfHeightMeters
              || place.metersTo(new Point(center.longitude(), place.latitude())) > halfWidthMeters;
      return outside ? OUTSIDE : center.metersTo(place);
    }
  }
}
