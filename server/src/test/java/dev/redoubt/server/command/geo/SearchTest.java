package dev.redoubt.server.command.geo;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.storage.SortedSetValue;
import dev.redoubt.server.storage.TestKeyspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchTest {
  private final Random random = new Random(1);

  @ParameterizedTest(name = "within {2} degrees of {0}, {1}")
  @CsvSource({"0, 0, 0.001", "13, 52, 1", "180, -20, 3", "-60, 78, 5", "100, -40, 20"})
  void findsWhatMeasuringEveryMemberFinds(double longitude, double latitude, double spread) {
    Point middle = new Point(longitude, latitude);
    int found = 0;
    try (TestKeyspace keys = new TestKeyspace()) {
      SortedSetValue set = keys.open("places").asSortedSet();
      for (int i = 0; i < 500; i++) {
        set.put(slice("m" + i), (double) GeoHash.of(near(middle, spread)));
      }
      for (int round = 0; round < 100; round++) {
        Point center = near(middle, spread);
        double meters = random.nextDouble(spread * 50_000);
        Shape shape =
            random.nextBoolean()
                ? new Shape.Circle(meters)
                : new Shape.Box(meters, random.nextDouble(spread * 50_000));

        List<Search.Hit> hits = new Search(center, shape).run(set, Long.MAX_VALUE, _ -> {});

        assertThat(hits.stream().map(Search.Hit::bookmark).sorted().toList())
            .as("%s around %s", shape, center)
            .isEqualTo(membersInside(set, center, shape));
        found += hits.size();
      }
    }
    assertThat(found).isGreaterThan(1000);
  }

  private static List<Long> membersInside(SortedSetValue set, Point center, Shape shape) {
    List<Long> members = new ArrayList<>();
    SortedSetValue.Cursor cursor = set.cursor();
    for (int rank = 0; rank < set.size(); rank++) {
      cursor.moveTo(rank);
      if (shape.meters(center, Point.ofScore(cursor.score())) != Shape.OUTSIDE) {
        members.add(cursor.bookmark());
      }
    }
    return members.stream().sorted().toList();
  }

  private Point near(Point middle, double spread) {
    return new Point(
        Math.IEEEremainder(middle.longitude() + random.nextDouble(-spread, spread), 360),
        middle.latitude() + random.nextDouble(-spread, spread));
  }
}
