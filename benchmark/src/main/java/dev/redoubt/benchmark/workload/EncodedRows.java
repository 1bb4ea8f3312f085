package dev.redoubt.benchmark.workload;

import java.util.List;

/** Types that are encoded in a string or a sorted set: bitmaps, HyperLogLogs and places. */
final class EncodedRows {
  private static final String BIT = "{1000000..7999999}";
  private static final String POSITION = "13.{100000..999999} 52.{100000..999999}";

  private static final DataSet BITMAPS =
      DataSet.over("map", 4)
          .and("key", 50_000)
          .fill("SET bits:{map} {1MB}", "SET flags:{key} {16B}", "SETBIT sparse 7999999 1");
  private static final DataSet SKETCHES =
      DataSet.over("day", 4)
          .and("visitor", 25_000)
          .and("page", 5_000)
          .and("reader", 10)
          .fill("PFADD day:{day} v{day}{visitor}", "PFADD page:{page} r{reader}");

  /** A circle of a kilometre holds about 50 of them. */
  private static final DataSet PLACES =
      DataSet.over("place", 100_000).fill("GEOADD places " + POSITION + " p{place}");

  static final List<Workload> ALL =
      List.of(
          BITMAPS.row(
              "setbit-getbit", "SETBIT bits:{map} " + BIT + " {0..1}", "GETBIT bits:{map} " + BIT),
          BITMAPS.row("bitfield-small", "BITFIELD flags:{key} INCRBY u8 #{0..9} 1 GET u16 0"),
          BITMAPS.row("bitcount-1mb", "BITCOUNT bits:{map}").connections(4).depth(8),
          BITMAPS.row("bitpos-1mb", "BITPOS sparse 1").connections(4).depth(8),
          BITMAPS
              .row(
                  "bitop-1mb",
                  "BITOP AND out bits:0 bits:1",
                  "BITOP XOR out bits:0 bits:1 bits:2 bits:3")
              .heavy(),
          SKETCHES.row(
              "pfadd-pfcount-sparse", "PFADD page:{page} r{reader}", "PFCOUNT page:{page}"),
          SKETCHES.row("pfadd-dense", "PFADD day:{day} v{next}"),
          SKETCHES
              .row("pfcount-4-dense", "PFCOUNT day:0 day:1 day:2 day:3")
              .connections(4)
              .depth(8),
          SKETCHES
              .row("pfmerge-4-dense", "PFMERGE week day:0 day:1 day:2 day:3")
              .connections(4)
              .depth(8),
          PLACES.row("geoadd", "GEOADD places " + POSITION + " p{place}"),
          PLACES.row(
              "geopos-geodist", "GEOPOS places p{place}", "GEODIST places p{place} p{place} km"),
          PLACES
              .row(
                  "geosearch-1km",
                  "GEOSEARCH places FROMMEMBER p{place} BYRADIUS 1 km ASC WITHDIST")
              .depth(1));

  private EncodedRows() {}
}
